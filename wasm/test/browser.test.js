// CHROMIUM names the browser, if `chromium` on the path is not it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { after, test } from "node:test";

import esbuild from "esbuild";
import { chromium } from "playwright-core";

import { INSTALLED, PAGE, PROJECT, TESTDATA, realFiles } from "./fixtures.js";

const { decode, encode } = await import(`${PROJECT}/entry.js`);
const bundle = await esbuild.build({ entryPoints: [`${PROJECT}/entry.js`], bundle: true, minify: true, format: "esm", write: false });

const inDirectory = (url, directory) => fs.readdirSync(directory).map((name) => [`${url}/${name}`, fs.readFileSync(`${directory}/${name}`)]);
const served = new Map([
  ...inDirectory("/page", PAGE),
  ...inDirectory("/dist", `${INSTALLED}/dist`),
  ...realFiles.map(({ bytes }, index) => [`/files/${index}`, bytes]),
  ["/bundle.js", bundle.outputFiles[0].contents],
]);
const server = http.createServer(({ url }, response) => {
  response.writeHead(served.has(url) ? 200 : 404, { "content-type": url.endsWith(".js") ? "text/javascript" : "text/html" });
  response.end(served.get(url));
});
await once(server.listen(0, "127.0.0.1"), "listening");

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
after(() => Promise.all([browser.close(), server.close()]));

async function openPage(initScript = "") {
  const page = await browser.newPage({ viewport: { width: 1000, height: 800 } });
  await page.addInitScript(initScript);
  await page.goto(`http://127.0.0.1:${server.address().port}/page/index.html`);
  return page;
}

const choose = (page, name, bytes) => page.setInputFiles("#file", { name, mimeType: "application/octet-stream", buffer: Buffer.from(bytes) });
const shows = (page, id, text) => page.locator(id).filter({ hasText: text }).waitFor({ timeout: 20_000 });
const part = fs.readFileSync(`${TESTDATA}/hadoop/spark_csv.snappy`);

for (const url of ["/dist/index.js", "/bundle.js"]) {
  test(`real files decode through ${url}`, async () => {
    const digests = await (await openPage()).evaluate(
      async ([url, options]) => {
        const { DecodeStream, EncodeStream, decode } = await import(url);
        const sha256 = async (bytes) => [...new Uint8Array(await crypto.subtle.digest("SHA-256", bytes))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
        const digests = [];
        for (const [index, option] of options.entries()) {
          const file = await (await fetch(`/files/${index}`)).blob();
          const again = file.stream().pipeThrough(new DecodeStream(option)).pipeThrough(new EncodeStream());
          digests.push([await sha256(decode(await file.arrayBuffer(), option)), await sha256(decode(await new Response(again).arrayBuffer()))]);
        }
        return digests;
      },
      [url, realFiles.map(({ options }) => options)],
    );
    assert.deepEqual(digests, realFiles.map(({ sha256 }) => [sha256, sha256]));
  });
}

test("the page shows a dropped file, and saves it as a download", async () => {
  const page = await openPage("window.showSaveFilePicker = undefined");
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(bytes)], "part-00000.csv.snappy"));
    return transfer;
  }, [...part]);
  await page.dispatchEvent("#drop", "drop", { dataTransfer });
  await shows(page, "#plain", /^519,087 bytes$/);
  await shows(page, "#format", "hadoop");
  await shows(page, "#compressed", "248,350 bytes");
  assert.equal(await page.textContent("#preview"), Buffer.from(decode(part)).toString("utf8", 0, 16 << 10));
  await page.screenshot({ path: `${PROJECT}/page.png` });

  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  assert.equal(download.suggestedFilename(), "part-00000.csv");
  assert(fs.readFileSync(await download.path()).equals(decode(part)));
});

test("the page streams to a picked file, and keeps nothing of a damaged one", async () => {
  const picker = "window.showSaveFilePicker = async ({ suggestedName }) => (window.picked = await (await navigator.storage.getDirectory()).getFileHandle(suggestedName, { create: true }))";
  const page = await openPage(picker);
  const savedSize = () => page.evaluate(async () => (await window.picked.getFile()).size);
  await choose(page, "twice.snappy", Buffer.concat([part, part]));
  await shows(page, "#plain", "about");
  await page.click("#save");
  await shows(page, "#plain", /^1,038,174 bytes$/);
  assert.equal(await savedSize(), 1_038_174);

  await choose(page, "cut.snappy", Buffer.concat([part, part]).subarray(0, 400_000));
  await shows(page, "#name", "cut.snappy");
  await page.click("#save");
  await shows(page, "#error", "Not saved: at byte 400000: the input is truncated");
  assert.equal(await savedSize(), 0);
});

test("the page previews a file of 8 GiB from its prefix", async () => {
  const huge = `${PROJECT}/huge.snappy`;
  fs.writeFileSync(huge, Buffer.concat([part, part, Buffer.from("damage that a preview must not reach")]));
  fs.truncateSync(huge, 8 * 2 ** 30);
  const page = await openPage();
  await page.setInputFiles("#file", huge);
  await shows(page, "#plain", "about 18,000,000,000 bytes");
  assert.equal(await page.textContent("#error"), "");
  fs.rmSync(huge);
});

test("the page shows markup as text, and names other files", async () => {
  const markup = "<img src=x onerror=alert(1)><b>bold</b>";
  const page = await openPage();
  await choose(page, "<b>.snappy", encode(Buffer.from(markup)));
  await shows(page, "#preview", markup);
  assert.equal(await page.locator("img, b").count(), 0);

  await choose(page, "stream", encode(Buffer.alloc(99, 0xaa), { format: "orc" }));
  await page.selectOption("#choice", "orc");
  await shows(page, "#plain", /^99 bytes$/);
  await page.selectOption("#choice", "");
  await choose(page, "table.parquet", Buffer.from("PAR1\x15\0\0"));
  await shows(page, "#error", "Parquet");
  assert(await page.isHidden("#result"));
});
