// Files in and out of the browser.

export function download(filename, content) {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/** Each time with a new chooser, so that a file that was edited can be chosen again. */
export function chooseFiles(options = {}) {
  return new Promise((resolve) => {
    const chooser = Object.assign(document.createElement("input"), { type: "file", ...options });
    chooser.onchange = () => resolve([...chooser.files]);
    chooser.click();
  });
}

export function fileName(words, ending) {
  const parts = words.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["oddsmith"];
  return `${parts.join("-").slice(0, 70)}.${ending}`;
}

export function base64Of(blob) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",").at(-1));
    reader.readAsDataURL(blob);
  });
}

export const blobOf = (base64) => new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]);
