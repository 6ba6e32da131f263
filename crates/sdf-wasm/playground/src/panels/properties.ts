/** A field for every property of a profile, made from the profile itself. */

import {
  type DestructionMode,
  type GlassKind,
  type LootMode,
  type PhysicsMode,
  type Power,
  type Profile,
  readProfile,
} from "sdf-wasm";
import { find, inWords, make, showIn } from "./dom.js";

/** A property, or a property of one of the groups of settings. */
export type Path = [name: string] | [group: string, name: string];

/** The options of the properties whose names end so. */
const OPTIONS: [ending: string, options: string[]][] = [
  ["power", ["very_light", "light", "medium", "heavy", "massive"] satisfies Power[]],
  ["physics_mode", ["keep_existing", "static", "simulated"] satisfies PhysicsMode[]],
  [
    "destruction_mode",
    ["none", "swap_and_scatter", "geometry_collection", "glass"] satisfies DestructionMode[],
  ],
  ["loot_mode", ["disabled", "external_only", "spawn_loot", "reveal_existing_actor"] satisfies LootMode[]],
  ["kind", ["plate", "tempered", "laminated"] satisfies GlassKind[]],
];

/** What is not JSON is taken for a name. SDF says so if the property wants something else. */
function parsed(text: string): unknown {
  try {
    return JSON.parse(text || "null");
  } catch {
    return text;
  }
}

type Field = HTMLInputElement | HTMLSelectElement;

/** A field for values like `sample`. It is made once, so that an edit never takes it from under the keyboard. */
function fieldFor(name: string, sample: unknown, change: (value: unknown) => void): Field {
  const options = OPTIONS.find(([ending]) => name.endsWith(ending))?.[1];
  if (options) {
    const select = make("select", ...options.map((option) => new Option(inWords(option), option)));
    select.addEventListener("change", () => change(select.value));
    return select;
  }
  const input = make("input");
  if (typeof sample === "boolean") input.type = "checkbox";
  else
    Object.assign(input, { placeholder: "none", inputMode: typeof sample === "number" ? "decimal" : "text" });
  input.addEventListener("change", () =>
    change(typeof sample === "boolean" ? input.checked : parsed(input.value)),
  );
  return input;
}

function fill(field: Field, value: unknown): void {
  if (field instanceof HTMLSelectElement) showIn(field, String(value));
  else if (field.type === "checkbox") field.checked = value === true;
  else showIn(field, value === null ? "" : JSON.stringify(value));
}

function flattened(table: object): [Path, unknown][] {
  return Object.entries(table).flatMap(([name, value]): [Path, unknown][] =>
    name.endsWith("_settings")
      ? Object.entries(value).map(([inner, own]) => [[name, inner], own])
      : [[[name], value]],
  );
}

export class Properties {
  readonly #list = find("properties", HTMLElement);
  readonly #search = find("search", HTMLInputElement);

  readonly #rows = new Map<string, { row: HTMLLabelElement; field: Field }>();

  constructor(change: (path: Path, value: unknown) => void) {
    for (const [path, sample] of flattened(readProfile())) {
      const name = path.join(".");
      const field = fieldFor(name, sample, (value) => change(path, value));
      const row = make("label", make("span", inWords(name.replace("_settings.", ": "))), field);
      row.title = name;
      this.#list.append(row);
      this.#rows.set(name, { row, field });
    }
    this.#search.addEventListener("input", () => this.#filter());
  }

  show(profile: Profile, edits: object = {}): void {
    const edited = new Map(flattened(edits).map(([path, value]) => [path.join("."), value]));
    for (const [path, value] of flattened(profile)) {
      const name = path.join(".");
      const { row, field } = this.#rows.get(name) ?? {};
      // An edit that waits for its bake is not in the profile yet.
      if (field) fill(field, edited.get(name) ?? value);
      row?.classList.toggle("edited", edited.get(name) !== undefined);
    }
  }

  #filter(): void {
    const wanted = inWords(this.#search.value.trim().toLowerCase());
    for (const row of this.#list.querySelectorAll("label")) row.hidden = !inWords(row.title).includes(wanted);
  }
}
