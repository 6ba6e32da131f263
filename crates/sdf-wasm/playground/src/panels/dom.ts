/** The page's elements. Text goes in only as text nodes, so no name from a file can become markup. */

export function find<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return found;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

export function onClick(id: string, action: (button: HTMLButtonElement) => void): void {
  const button = find(id, HTMLButtonElement);
  button.addEventListener("click", () => action(button));
}

export function onToggle(id: string, action: (pressed: boolean) => void): void {
  onClick(id, (button) => {
    button.ariaPressed = String(button.ariaPressed !== "true");
    action(button.ariaPressed === "true");
  });
}

/** Calls `action` with each key that is not meant for a field, a button or the browser. */
export function onKey(action: (key: string) => void): void {
  addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
    const taken = `input:not([type=range]), select${key === " " ? ", button, summary" : ""}`;
    if (!(ctrlKey || metaKey || altKey || (target instanceof Element && target.matches(taken)))) action(key);
  });
}

/** Leaves equal text alone, so that it can be selected. */
export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** The fields that are being typed in. */
const unfinished = new WeakSet<EventTarget>();
addEventListener("input", ({ target }) => target && unfinished.add(target), true);
for (const end of ["change", "focusout"])
  addEventListener(end, ({ target }) => target && unfinished.delete(target), true);

export function isTyping(): boolean {
  return document.activeElement !== null && unfinished.has(document.activeElement);
}

/** Gives a field a value, unless that would take away what is being typed. */
export function showIn(field: HTMLInputElement | HTMLSelectElement, value: string): void {
  if (unfinished.has(field) || field.value === value) return;
  field.value = value;
  // Someone who has tabbed into it is about to type over it.
  if (field === document.activeElement && field instanceof HTMLInputElement) field.select();
}

/** A name from SDF's files, in words. */
export function inWords(name: string): string {
  return name.replaceAll("_", " ");
}
