/** The one store of a visitor's edits. The yard, the panel and the downloads all read it, and it outlasts a reload. */

import { get, set } from "idb-keyval";
import { bakedIn, bakeGeometry, bakeKey, type Design, type Geometry, type Kind, profileOf } from "./designs.js";

/** What the browser keeps the designs under. */
const STORED = "sdf-playground-designs";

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
  readonly #baking = new Map<string, Promise<string[]>>();
  readonly #originals = new Map<string, Design>();

  /** Bakes the yard's designs as they were left, and the visitor's own. Returns what could not be brought back. */
  async open(originals: Design[]): Promise<string[]> {
    for (const design of originals) this.#originals.set(design.name, design);
    const stored = (await get<Design[]>(STORED).catch(() => undefined)) ?? [];
    const wanted = new Map([...originals, ...stored].map((design) => [design.name, design]));
    const failures: string[] = [];
    for (const design of wanted.values()) {
      const original = this.#originals.get(design.name);
      await this.#bring({ ...design, source: original?.source ?? design.source }).catch(
        async (error: Error) => {
          if (design === original) throw error;
          failures.push(`${design.name} could not be brought back: ${error.message}`);
          if (original) await this.#bring(original);
        },
      );
    }
    return failures;
  }

  /** Adds a design that has been baked. */
  add(design: Design, geometry: Geometry): void {
    this.#put(design, { design, geometry });
    this.#changed();
  }

  /** Removes a visitor's own mesh, or takes back all edits of one of the yard's. */
  async discard(name: string): Promise<void> {
    const original = this.#originals.get(name);
    if (original) return void (await this.edit(name, () => original));
    this.entries.delete(name);
    this.#changed();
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
    this.#changed();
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
        const { design } = entry;
        const geometry = await bakeGeometry(design.source, design.options);
        const latest = this.entries.get(name)?.design;
        if (latest?.source === design.source) this.#put(latest, { design, geometry });
        ({ warnings } = geometry);
      }
      return warnings;
    } catch (error) {
      // The choices that could not be baked are taken back, and the other edits stay.
      const entry = this.entries.get(name);
      if (entry) {
        const { options } = entry.baked.design;
        const profile = { ...entry.design.options.profile, ...bakedIn(options.profile) };
        this.#put({ ...entry.design, options: { ...options, profile } }, entry.baked);
      }
      throw error;
    } finally {
      this.#baking.delete(name);
      this.#changed();
    }
  }

  #changed(): void {
    const designs = [...this.entries.values()].map(({ design }) => design);
    const edited = designs.filter(({ name }) => this.isEdited(name));
    // A private window may have no storage. The edits then last until the page is closed.
    set(STORED, edited).catch(() => {});
    this.onChange();
  }
}
