/** Shows one kind of prop, and bakes it again when its preset, its pieces or its profile change. */

import { type Family, presetNames } from "sdf-wasm";
import type { Cast } from "../cast.js";
import { bakeKind, type Kind, type Recipe } from "../kinds.js";
import { find, inWords, make, onClick } from "./dom.js";
import { attempt } from "./notice.js";
import { type Path, Properties } from "./properties.js";

type Options = Recipe["options"];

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
  readonly #properties = new Properties((path, value) => this.#edit((old) => withProperty(old, path, value)));
  #shown: Kind;

  constructor(
    private readonly cast: Cast,
    private readonly adopt: (kind: Kind) => void,
  ) {
    [this.#shown] = cast.kinds.values();
    this.#preset.append(...presetNames().map((name) => new Option(inWords(name), name)));
    this.#kinds.addEventListener("change", () => this.show(this.#kinds.value));
    this.#preset.addEventListener("change", () => {
      const preset = this.#preset.value as Family;
      this.#edit((old) => ({ ...old, preset }));
    });
    this.#pieces.addEventListener("change", () => {
      const pieces = this.#pieces.valueAsNumber;
      if (this.#pieces.reportValidity())
        this.#edit((old) => ({ ...old, choices: { ...old.choices, pieces } }));
    });
    onClick("save-asset", () => download("asset.sdf", this.#shown.asset.toBytes().slice()));
    onClick("save-profile", () => download("profile.json", JSON.stringify(this.#shown.profile, null, 2)));
    this.show(this.#shown.name);
  }

  show(name: string): void {
    this.#shown = this.cast.kinds.get(name) ?? this.#shown;
    const { options, asset, profile } = this.#shown;
    this.#kinds.replaceChildren(...[...this.cast.kinds.keys()].map((known) => new Option(known, known)));
    this.#kinds.value = this.#shown.name;
    this.#preset.value = options.preset;
    this.#pieces.valueAsNumber = options.choices?.pieces ?? asset.pieceCount;
    // Glass is cut where it is hit.
    this.#pieces.disabled = asset.paneCount > 0;
    this.#properties.show(profile, options.profile);
  }

  async #edit(change: (old: Options) => Options): Promise<void> {
    const shown = this.#shown;
    await attempt(`Baking ${shown.name}…`, async () => {
      // An earlier edit may have finished meanwhile.
      const old = this.cast.kinds.get(shown.name) ?? shown;
      const kind = await bakeKind({ ...old, options: change(old.options) });
      this.adopt(kind);
      return kind.warnings;
    });
    this.show(this.#shown.name);
  }
}
