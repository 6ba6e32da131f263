/** A field for every property of a profile, made from the profile itself. */

import type { DestructionMode, GlassKind, LootMode, PhysicsMode, Power, Profile } from "sdf-wasm";
import { find, inWords, make } from "./dom.js";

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

function field(name: string, value: unknown, change: (value: unknown) => void): HTMLElement {
  const options = OPTIONS.find(([ending]) => name.endsWith(ending))?.[1];
  if (options) {
    const select = make("select", ...options.map((option) => new Option(inWords(option), option)));
    select.value = String(value);
    select.addEventListener("change", () => change(select.value));
    return select;
  }
  const input = make("input");
  if (typeof value === "boolean") Object.assign(input, { type: "checkbox", checked: value });
  else if (typeof value === "number") Object.assign(input, { type: "number", step: "any", value });
  else Object.assign(input, { placeholder: "none", value: value === null ? "" : JSON.stringify(value) });
  input.addEventListener("change", () =>
    change(typeof value === "boolean" ? input.checked : parsed(input.value)),
  );
  return input;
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

  constructor(private readonly change: (path: Path, value: unknown) => void) {
    this.#search.addEventListener("input", () => this.#filter());
  }

  show(profile: Profile, edits: object = {}): void {
    const edited = new Set(flattened(edits).map(([path]) => path.join()));
    const focused = document.activeElement?.closest("label")?.title;
    const rows = flattened(profile).map(([path, value]) => {
      const name = path.join(".");
      const words = inWords(name.replace("_settings.", ": "));
      const row = make(
        "label",
        make("span", words),
        field(name, value, (own) => this.change(path, own)),
      );
      row.title = name;
      row.classList.toggle("edited", edited.has(path.join()));
      return row;
    });
    const { scrollTop } = this.#list;
    this.#list.replaceChildren(...rows);
    this.#filter();
    this.#list.scrollTop = scrollTop;
    rows.find(({ title }) => title === focused)?.control?.focus({ preventScroll: true });
  }

  #filter(): void {
    const wanted = inWords(this.#search.value.trim().toLowerCase());
    for (const row of this.#list.querySelectorAll("label")) row.hidden = !inWords(row.title).includes(wanted);
  }
}
