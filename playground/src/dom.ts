// Making and finding elements. A string always becomes a text node, never markup, which is what
// keeps programs and answers from being taken as HTML.

export type Child = Node | string | false | null | undefined;

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

export function button(
  label: Child,
  action: () => void,
  className = "",
  title = "",
): HTMLButtonElement {
  const element = make("button", className, label);
  element.type = "button";
  if (title) element.title = title;
  element.addEventListener("click", action);
  return element;
}

/** Greys a button out. Unlike `disabled`, this leaves it the keyboard's focus. */
export function setUsable(element: HTMLElement, usable: boolean): void {
  element.setAttribute("aria-disabled", String(!usable));
}

/** The element of `index.html` with this id. */
export function find<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Says something above the editor, until it is dismissed or something else is said. */
export function announce(text: string, kind: "news" | "trouble" = "news"): void {
  find("notice").className = kind;
  find("notice").hidden = !text;
  find("notice-text").textContent = text;
}
