// Marks the control that an error is about.

import { reveal } from "../lib/screen.js";

const SHARED = { settings: "parameters", sweep: "parameters" }; // options that one control sets
let marked = { problem: null, box: null };

export function markProblem(problem) {
  if (problem === marked.problem && marked.box?.isConnected !== false) return;
  marked.box?.removeAttribute("aria-invalid");
  marked.box?.removeAttribute("aria-describedby");
  const option = problem?.option;
  const box = option ? (reveal(option) ?? reveal(SHARED[option] ?? "")) : null;
  box?.setAttribute("aria-invalid", "true");
  box?.setAttribute("aria-describedby", "problem");
  const isBlank = box && (box.value === "" || box.matches(":has(> .cast:empty)"));
  document.body.classList.toggle("unfinished", Boolean(isBlank));
  marked = { problem, box };
}
