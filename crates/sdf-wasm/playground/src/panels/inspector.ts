/** Shows one kind of prop as the workshop has it, and hands the workshop each edit. */

import { type Family, presetNames } from "sdf-wasm";
import type { Design, Kind } from "../designs.js";
import type { Workshop } from "../workshop.js";
import { find, inWords, make, onClick, showIn } from "./dom.js";
import { attempt, tell } from "./notice.js";
import { type Path, Properties } from "./properties.js";

type Options = Design["options"];

function withProperty(options: Options, [name, inner]: Path, value: unknown): Options {
  const profile: Record<string, unknown> = { ...options.profile };
  profile[name] = inner ? Object.assign({}, profile[name], { [inner]: value }) : value;
  return { ...options, profile };
}

function download(name: string, contents: BlobPart): void {
  const link = Object.assign(make("a"), { download: name, href: URL.createObjectURL(new Blob([contents])) });
  link.click();
  URL.revokeObjectURL(link.href);
}

export class Inspector {
  readonly #kinds = find("kind", HTMLSelectElement);
  readonly #preset = find("preset", HTMLSelectElement);
  readonly #pieces = find("pieces", HTMLInputElement);
  readonly #size = find("size", HTMLInputElement);
  readonly #discard = find("discard", HTMLButtonElement);
  readonly #properties = new Properties((path, value) => this.#edit((old) => withProperty(old, path, value)));
  #shown = "";

  constructor(private readonly workshop: Workshop) {
    this.#preset.append(...presetNames().map((name) => new Option(inWords(name), name)));
    this.#kinds.addEventListener("change", () => this.show(this.#kinds.value));
    this.#preset.addEventListener("change", () => {
      const preset = this.#preset.value as Family;
      this.#edit((old) => ({ ...old, preset }));
    });
    this.#onNumber(this.#pieces, "Pieces must be a whole number", (pieces) => ({ pieces }));
    this.#onNumber(this.#size, "Size must be a number of metres", (size) => {
      const baked = workshop.entries.get(this.#shown)?.baked;
      return {
        source_scale:
          ((baked?.design.options.choices?.source_scale ?? 1) * size) /
          (baked?.geometry.model.length ?? size),
      };
    });
    onClick("discard", () =>
      attempt(
        "",
        workshop.discard(this.#shown).then(() => []),
      ),
    );
    this.#onDownload("save-asset", "asset.sdf", ({ asset }) => asset.toBytes().slice());
    this.#onDownload("save-profile", "profile.json", ({ profile }) => JSON.stringify(profile, null, 2));
    this.show();
  }

  /** Shows the named kind, or brings the one that is shown up to date. */
  show(name = this.#shown): void {
    const { entries } = this.workshop;
    const [first] = entries.values();
    const { design, kind } = entries.get(name) ?? entries.get(this.#shown) ?? first;
    const names = [...entries.keys()];
    if (names.join("\n") !== [...this.#kinds.options].map(({ value }) => value).join("\n")) {
      this.#kinds.replaceChildren(...names.map((known) => new Option(known, known)));
    }
    [this.#shown, this.#kinds.value, this.#preset.value] = [design.name, design.name, design.options.preset];
    const isBaking = this.workshop.isBaking(design.name);
    showIn(this.#pieces, String(design.options.choices?.pieces ?? kind.asset.pieceCount));
    // Glass is cut where it is hit.
    this.#pieces.disabled = kind.asset.paneCount > 0;
    find("made", HTMLOutputElement).value =
      isBaking || this.#pieces.disabled ? "" : `${kind.asset.pieceCount} made`;
    if (!isBaking) showIn(this.#size, String(Number(kind.model.length.toPrecision(3))));
    this.#size.disabled = !design.own;
    this.#discard.textContent = design.own ? "Remove" : "Undo edits";
    this.#discard.disabled = !this.workshop.isEdited(design.name);
    this.#properties.show(kind.profile, design.options.profile);
  }

  #onNumber(field: HTMLInputElement, rule: string, choose: (value: number) => Options["choices"]): void {
    field.addEventListener("change", () => {
      if (field.checkValidity()) {
        const chosen = choose(field.valueAsNumber);
        this.#edit((old) => ({ ...old, choices: { ...old.choices, ...chosen } }));
      } else {
        tell(`${rule} from ${field.min} to ${field.max}.`, true);
        this.show();
      }
    });
  }

  /** The file waits for any bake, so that it has every edit. */
  #onDownload(button: string, file: string, contents: (kind: Kind) => BlobPart): void {
    onClick(button, async () => {
      // A bake that fails says so itself.
      const kind = await this.workshop.finished(this.#shown).catch(() => undefined);
      if (kind) download(file, contents(kind));
    });
  }

  async #edit(change: (old: Options) => Options): Promise<void> {
    const name = this.#shown;
    const edited = this.workshop.edit(name, (old) => ({ ...old, options: change(old.options) }));
    await attempt(this.workshop.isBaking(name) ? `Baking ${name}…` : "", edited);
    this.show();
  }
}
