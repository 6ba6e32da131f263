/** The one store of a visitor's edits. The yard, the panel and the downloads all read it, and it outlasts a reload. */

import {
  bakedIn,
  bakeGeometry,
  bakeKey,
  type Design,
  type Geometry,
  type Kind,
  profileOf,
} from "./designs.js";
import { store, storedDesigns } from "./shelf.js";

export type Entry = {
  /** As it was last edited, even if its bake has not caught up. */
  design: Design;
  /** The latest design that has been baked, and what it came to. */
  baked: { design: Design; geometry: Geometry };
  /** That geometry, with the latest edits of the profile. */
  kind: Kind;
};

export class Workshop {
  readonly entries = new Map<string, Entry>();
  /** Called after each change. */
  onChange: () => void = () => {};
  /** Called if the browser would not keep a change. */
  onUnsaved: (name: string) => void = () => {};
  readonly #baking = new Map<string, Promise<string[]>>();
  readonly #originals = new Map<string, Design>();

  /** Bakes the yard's designs as they were left, and the visitor's own. Returns what could not be brought back. */
  async open(originals: Design[]): Promise<string[]> {
    for (const design of originals) this.#originals.set(design.name, design);
    const wanted = new Map([...originals, ...(await storedDesigns())].map((design) => [design.name, design]));
    const failures: string[] = [];
    for (const design of wanted.values()) {
      const original = this.#originals.get(design.name);
      await this.#bring({ ...design, source: original?.source ?? design.source }).catch(
        async (error: Error) => {
          if (design === original) throw error;
          failures.push(`${design.name} could not be brought back: ${error.message}`);
          if (original) await this.#bring(original);
          this.#changed(design.name);
        },
      );
    }
    return failures;
  }

  /** Adds a design that has been baked. */
  add(design: Design, geometry: Geometry): void {
    this.#put(design, { design, geometry });
    this.#changed(design.name);
  }

  /** Removes a visitor's own mesh, or takes back all edits of one of the yard's. */
  async discard(name: string): Promise<void> {
    const original = this.#originals.get(name);
    if (original) return void (await this.edit(name, () => original));
    this.entries.get(name)?.kind.model.dispose();
    this.entries.delete(name);
    this.#changed(name);
  }

  isEdited(name: string): boolean {
    const options = (design?: Design) => JSON.stringify(design?.options);
    return options(this.entries.get(name)?.design) !== options(this.#originals.get(name));
  }

  /** Takes the edit at once, or rejects it and changes nothing. Gives the warnings of any bake that it needs. */
  async edit(name: string, change: (old: Design) => Design): Promise<string[]> {
    const entry = this.entries.get(name);
    if (!entry) return [];
    this.#put(change(entry.design), entry.baked);
    if (this.#isBehind(name) && !this.#baking.has(name)) this.#baking.set(name, this.#catchUp(name));
    this.#changed(name);
    return this.#baking.get(name) ?? [];
  }

  isBaking(name: string): boolean {
    return this.#baking.has(name);
  }

  /** The kind once all its edits are in it. */
  async finished(name: string): Promise<Kind | undefined> {
    await this.#baking.get(name);
    return this.entries.get(name)?.kind;
  }

  /** `name`, or that with a number if it is taken. */
  freeName(name: string): string {
    let free = name;
    for (let number = 2; this.entries.has(free); number++) free = `${name} (${number})`;
    return free;
  }

  async #bring(design: Design): Promise<void> {
    this.#put(design, { design, geometry: await bakeGeometry(design.source, design.options) });
  }

  #put(design: Design, baked: Entry["baked"]): void {
    const { asset, model, profile } = baked.geometry;
    // What the geometry has not been baked for waits for its bake.
    const edits = { ...design.options.profile, ...bakedIn(profile) };
    const tuned = profileOf({ ...design, options: { ...design.options, profile: edits } }, profile);
    this.entries.set(design.name, {
      design,
      baked,
      kind: { name: design.name, asset, model, profile: tuned },
    });
  }

  #isBehind(name: string): boolean {
    const entry = this.entries.get(name);
    return entry !== undefined && bakeKey(entry.design) !== bakeKey(entry.baked.design);
  }

  /** Bakes until the geometry is that of the latest design. Edits that came meanwhile share one more bake. */
  async #catchUp(name: string): Promise<string[]> {
    let warnings: string[] = [];
    try {
      for (
        let entry = this.entries.get(name);
        entry && this.#isBehind(name);
        entry = this.entries.get(name)
      ) {
        warnings = await this.#rebake(entry.design);
      }
      return warnings;
    } finally {
      this.#baking.delete(name);
      this.#changed(name);
    }
  }

  async #rebake(design: Design): Promise<string[]> {
    const latest = () => this.entries.get(design.name);
    try {
      const [geometry, entry] = [await bakeGeometry(design.source, design.options), latest()];
      if (entry?.design.source === design.source) {
        this.#put(entry.design, { design, geometry });
        entry.kind.model.dispose();
      }
      return geometry.warnings;
    } catch (error) {
      const entry = latest();
      // Choices that have been replaced meanwhile no longer matter.
      if (!entry || bakeKey(entry.design) !== bakeKey(design)) return [];
      // Those that could not be baked are taken back, and the other edits stay.
      const { options } = entry.baked.design;
      const profile = { ...entry.design.options.profile, ...bakedIn(options.profile) };
      this.#put({ ...entry.design, options: { ...options, profile } }, entry.baked);
      throw error;
    }
  }

  #changed(name: string): void {
    const edited = this.isEdited(name) ? this.entries.get(name)?.design : undefined;
    store(name, edited).catch(() => this.onUnsaved(name));
    this.onChange();
  }
}
