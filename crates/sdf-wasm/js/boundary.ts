/** What every call into WebAssembly goes through: starting it, checking arguments, and translating errors. */

import start from "./generated/sdf.js";

/** A fault in the caller's input. The call that threw it changed nothing. */
export class SdfError extends Error {
  override readonly name = "SdfError";

  constructor(
    message: string,
    /** What kind of fault it is, such as `SDF-INPUT-002`. It never changes between versions. */
    readonly code: string,
    /** The path of the faulty field, such as `spawn.def.position`; empty if there is none. */
    readonly place: string,
  ) {
    super(message);
  }
}

const CODES = { type: "SDF-INPUT-001", value: "SDF-INPUT-002", state: "SDF-WORLD-003" } as const;

export function fault(kind: keyof typeof CODES, place: string, message: string): SdfError {
  return new SdfError(`${place && `${place}: `}${message} [${CODES[kind]}]`, CODES[kind], place);
}

/** Where `sdf.wasm` is, or its contents. */
export type WasmSource = string | URL | Response | ArrayBuffer | Uint8Array | WebAssembly.Module;

let starting: Promise<void> | undefined;
let started = false;

/** Starts the module once, however many ask. After a failure it may be tried again. */
export function startOnce(source: () => WasmSource | Promise<WasmSource>): Promise<void> {
  starting ??= Promise.resolve(source())
    .then((module_or_path) => start({ module_or_path }))
    .then(
      () => {
        started = true;
      },
      (error: unknown) => {
        starting = undefined;
        throw error;
      },
    );
  return starting;
}

/** Makes a call. Rust throws its errors as JSON text. */
export function call<T>(action: () => T): T {
  if (!started) throw fault("state", "", "SDF is not ready; `await init()` first");
  try {
    return action();
  } catch (thrown) {
    if (typeof thrown !== "string") throw thrown;
    throw new SdfError(...(JSON.parse(thrown) as [string, string, string]));
  }
}

/** Makes a call that returns JSON. */
export function ask<T>(action: () => string): T {
  return JSON.parse(call(action)) as T;
}

/** Reads what is wanted from a Rust object, and frees it. */
export function consume<Raw extends { free(): void }, T>(raw: Raw, read: (raw: Raw) => T): T {
  try {
    return read(raw);
  } finally {
    raw.free();
  }
}

const LISTS_OF_THREE = new Set(["hull", "points", "triangles"]);

function plain(field: string, value: unknown): unknown {
  // JSON would turn these into null, which for an optional field means that it was left out.
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw fault("value", /^\d*$/.test(field) ? "" : field, `a number must be finite, not ${value}`);
  }
  if (typeof value === "bigint") throw fault("type", field, "expected a number, found a bigint");
  const list = ArrayBuffer.isView(value) ? Array.from(value as Float32Array) : value;
  if (!Array.isArray(list)) return value;
  const odd = list.find((entry) => typeof entry === "number" && !Number.isFinite(entry));
  if (odd !== undefined) plain(field, odd);
  if (list === value || !LISTS_OF_THREE.has(field)) return list;
  return Array.from({ length: Math.ceil(list.length / 3) }, (_, at) => list.slice(3 * at, 3 * at + 3));
}

/** An argument as JSON, which Rust checks. */
export function json(value: unknown): string {
  return JSON.stringify(value, plain) ?? "null";
}

/** The contents of a file. */
export type Bytes = Uint8Array | ArrayBuffer;

export function bytes(place: string, value: Bytes): Uint8Array {
  // Unlike `instanceof`, these also know buffers from another realm, such as a test runner's sandbox.
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (Object.prototype.toString.call(value) === "[object ArrayBuffer]") return new Uint8Array(value);
  throw fault("type", place, "expected a Uint8Array or an ArrayBuffer");
}

export function text(place: string, value: string): string {
  if (typeof value !== "string") throw fault("type", place, "expected a string");
  return value;
}

/** The Rust objects behind one class, kept where no caller can reach them. */
export class Handles<Owner extends object, Raw extends { free(): void }> {
  readonly #raws = new WeakMap<Owner, Raw>();

  constructor(private readonly noun: string) {}

  adopt(owner: Owner, raw: Raw): Owner {
    this.#raws.set(owner, raw);
    return owner;
  }

  of(owner: Owner): Raw {
    const raw = this.#raws.get(owner);
    if (!raw) throw fault("state", "", `this is not ${this.noun}, or it has been freed`);
    return raw;
  }

  free(owner: Owner): void {
    this.#raws.get(owner)?.free();
    this.#raws.delete(owner);
  }
}
