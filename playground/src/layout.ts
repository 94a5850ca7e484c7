// The theme, and the bar that divides the window between the program and the results.

import { find } from "./dom";
import * as store from "./work/store";

const root = document.documentElement;

export function setUpTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = (theme: unknown): void =>
    void (root.style.colorScheme = theme === "dark" || theme === "light" ? theme : "");
  apply(store.get("theme"));
  find("theme").addEventListener("click", () => {
    const isDark = root.style.colorScheme ? root.style.colorScheme === "dark" : system.matches;
    // Choosing what the system has means following it again.
    const theme = isDark === system.matches ? (isDark ? "light" : "dark") : null;
    store.put("theme", theme);
    apply(theme);
  });
}

export function setUpDivider(): void {
  const divider = find("divider");
  const main = find("main");
  const stacked = matchMedia("(max-width: 760px) and (min-height: 451px), (max-width: 540px)");
  const orient = (): void =>
    void (divider.ariaOrientation = stacked.matches ? "horizontal" : "vertical");
  const shareAt = (x: number, y: number): number => {
    const { left, top, width, height } = main.getBoundingClientRect();
    return 100 * (stacked.matches ? (y - top) / height : (x - left) / width);
  };
  const move = (wanted: number): void => {
    const share = Math.round(Math.max(0, Math.min(80, wanted)));
    main.style.setProperty("--share", `${share}%`);
    divider.ariaValueNow = String(share);
    find("program").inert = share === 0;
  };
  orient();
  stacked.addEventListener("change", orient);
  divider.addEventListener("pointerdown", ({ pointerId }) => divider.setPointerCapture(pointerId));
  divider.addEventListener(
    "pointermove",
    ({ pointerId, x, y }) => divider.hasPointerCapture(pointerId) && move(shareAt(x, y)),
  );
  divider.addEventListener("keydown", ({ key }) => {
    const { x, y } = divider.getBoundingClientRect();
    const step = { ArrowLeft: -5, ArrowUp: -5, ArrowRight: 5, ArrowDown: 5 }[key];
    if (step) move(shareAt(x, y) + step);
  });
}
