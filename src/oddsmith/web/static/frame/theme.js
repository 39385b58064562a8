// Light or dark: the system's choice, until the button is pressed.

import { repaint } from "../lib/screen.js";
import { attempt } from "../lib/values.js";

const STORE = "oddsmith.theme";
const root = document.documentElement;

export const isDark = () => root.dataset.theme === "dark";

function apply(dark) {
  root.dataset.theme = dark ? "dark" : "light";
  repaint();
}

export function switchTheme() {
  apply(!isDark());
  attempt(() => localStorage.setItem(STORE, root.dataset.theme));
}

export function startTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const chosen = attempt(() => localStorage.getItem(STORE));
  system.onchange = () => apply(system.matches);
  apply(chosen ? chosen === "dark" : system.matches);
}
