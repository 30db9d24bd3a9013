// A file's content and name reach the page only through `textContent`.

import { DecodeStream, detect } from "../dist/index.js";

const PREFIX_LENGTH = 256 << 10;
const PREVIEW_LENGTH = 16 << 10;

const element = (id) => document.getElementById(id);
const show = (id, text) => (element(id).textContent = text);
const size = (bytes) => `${bytes.toLocaleString("en")} bytes`;
const estimate = (bytes) => `about ${bytes.toLocaleString("en", { maximumSignificantDigits: 2 })} bytes`;

/** The file on show and its format. Work on an earlier one checks this before it shows anything. */
let current;

async function open(file) {
  if (!file) return;
  const opened = (current = { file });
  const { format, start, length, error } = await preview(file, element("choice").value);
  if (current !== opened) return;
  opened.format = format;
  element("result").hidden = !format;
  show("error", error?.message ?? "");
  show("name", file.name);
  show("format", format);
  show("compressed", size(file.size));
  const isWhole = file.size <= PREFIX_LENGTH;
  show("plain", error ? `${size(length)} before the fault` : isWhole ? size(length) : estimate((length * file.size) / PREFIX_LENGTH));
  show("preview", start);
}

/** Decodes a prefix of the file, so that the time taken does not depend on its size. */
async function preview(file, format) {
  const prefix = file.slice(0, PREFIX_LENGTH);
  const text = new TextDecoder();
  let [start, length] = ["", 0];
  try {
    format ||= detect(await prefix.arrayBuffer());
    const reader = prefix.stream().pipeThrough(new DecodeStream({ format })).getReader();
    for (let piece; (piece = (await reader.read()).value); length += piece.length) {
      start += text.decode(piece.subarray(0, Math.max(0, PREVIEW_LENGTH - length)), { stream: true });
    }
  } catch (error) {
    const isOurCut = error.kind === "Truncated" && prefix.size < file.size;
    if (!isOurCut) return { format, start, length, error };
  }
  return { format, start, length };
}

async function save(opened) {
  const name = opened.file.name.replace(/\.(snappy|sz|raw)$|$/, (suffix) => (suffix ? "" : ".out"));
  // Where the browser allows it, the bytes go straight to disk. Elsewhere it keeps a blob.
  const disk = await (await window.showSaveFilePicker?.({ suggestedName: name }))?.createWritable();
  let length = 0;
  const counter = new TransformStream({
    transform(piece, output) {
      length += piece.length;
      if (current === opened) show("plain", `${size(length)} so far`);
      output.enqueue(piece);
    },
  });
  const plain = opened.file.stream().pipeThrough(new DecodeStream({ format: opened.format })).pipeThrough(counter);
  if (disk) {
    await plain.pipeTo(disk);
  } else {
    const pieces = [];
    await plain.pipeTo(new WritableStream({ write: (piece) => void pieces.push(new Blob([piece])) }));
    const href = URL.createObjectURL(new Blob(pieces, { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  if (current === opened) show("plain", size(length));
}

element("file").onchange = (event) => open(event.target.files[0]);
element("choice").onchange = () => open(current?.file);
element("save").onclick = () =>
  save(current).catch((error) => error.name === "AbortError" || show("error", `Not saved: ${error.message}`));
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  open(event.dataTransfer.files[0]);
};
