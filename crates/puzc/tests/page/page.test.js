import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "puzc-page-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  // Painting only what has changed shades an edge differently, and pictures are compared exactly.
  args: ["--disable-gpu", "--disable-quic", "--disable-partial-raster"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @typedef {import("playwright-core").Page} Page */

/**
 * Opens the page that `solve` draws. The test fails if the page logs an error or fetches anything.
 * @param {import("node:test").TestContext} t
 * @param {Record<string, string>} files
 * @param {string[]} args
 * @returns {Promise<Page>}
 */
async function open(t, files, ...args) {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const file = join(folder, "out.html");
  rmSync(file, { force: true });
  const ran = spawnSync(resolve(process.env.PUZC), ["solve", ...args, "--out", file], { cwd: folder });
  assert.ok([0, 1].includes(ran.status), `${ran.error ?? ran.stderr}`);

  const page = await browser.newPage({ reducedMotion: "reduce", viewport: { width: 900, height: 700 } });
  const [url, problems] = [pathToFileURL(file).href, []];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => request.url() === url || problems.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(url);
  return page;
}

/** @type {(page: Page) => Promise<string | null>} */
const caption = (page) => page.textContent("#caption");
/** @type {(page: Page) => Promise<Buffer>} */
const picture = (page) => page.locator("#stage").screenshot();
/** @type {(page: Page) => Promise<number>} */
const playerX = async (page) => (await page.locator('#stage path[fill="#2f74d8"]').first().boundingBox()).x;

test("keys and buttons step through the solution", async (t) => {
  const page = await open(t, { row: "S..E" }, "maze", "row");
  assert.equal(await page.textContent("#summary"), "find shortest path: 3");
  assert.ok(await page.isHidden("#picker"));
  const [start, startX] = [await picture(page), await playerX(page)];

  await page.keyboard.press("ArrowRight");
  assert.equal(await caption(page), "1/3: step right");
  const cell = (await playerX(page)) - startX;
  assert.ok(cell > 40);
  await page.click("#forward");
  assert.equal(await page.inputValue("#slider"), "2");
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowRight");
  assert.equal(await caption(page), "3/3: step right");
  assert.ok(Math.abs((await playerX(page)) - startX - 3 * cell) < 1);
  await page.click("#back");
  await page.keyboard.press("ArrowLeft");
  assert.equal(await caption(page), "1/3: step right");
  await page.keyboard.press("Home");
  assert.equal(await caption(page), "Start");
  assert.ok(start.equals(await picture(page)), "going back leaves no trace");
});

test("the slider shows what stepping shows", async (t) => {
  const page = await open(t, {}, "pegs");
  for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowRight");
  const stepped = await picture(page);
  await page.fill("#slider", "8");
  assert.ok(!stepped.equals(await picture(page)));
  await page.fill("#slider", "3");
  assert.ok(stepped.equals(await picture(page)));
});

test("it plays, pauses, and stops at the end", async (t) => {
  const page = await open(t, {}, "river");
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.click("#play");
  await page.clock.runFor(500);
  assert.equal(await page.textContent("#play"), "Pause");
  await page.keyboard.press("Space");
  await page.clock.runFor(5000);
  assert.equal(await caption(page), "2/7: cross farmer");
  await page.keyboard.press("Space");
  await page.clock.runFor(5000);
  assert.equal(await caption(page), "7/7: cross goat");
  assert.equal(await page.textContent("#play"), "Play");
});

test("the picker and the keys choose among cases", async (t) => {
  const page = await open(t, { levels: "// Easy\nS.E\n...\n\n// Walled in\nS#E\n.#.\n" }, "maze", "levels");
  const names = await page.locator("#picker option").allTextContents();
  assert.deepEqual(names, ["Case 1: Easy (2)", "Case 2: Walled in (no solution)"]);
  await page.selectOption("#picker", { index: 1 });
  assert.match(await page.textContent("#summary"), /Walled in.*no solution/);
  assert.ok(await page.isHidden("#controls"));
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("End");
  assert.equal(await caption(page), "2/2: step right");
});

test("titles and names stay text", async (t) => {
  const [title, name] = ["</title><b>bold</b> & <!--", "</script><b>bold</b>"];
  const graph = `graph { '<b>' -- '&lt;' }\nstart van at '<b>'\ngoal van at '&lt;'`;
  const rules = `puzzle "${title}"\n${graph}\nmove go { slide van along edges }`;
  const roads = await open(t, { "p.puz": rules }, "p.puz");
  assert.deepEqual([await roads.title(), await roads.textContent("h1")], [title, title]);
  assert.deepEqual((await roads.locator("#stage text").allTextContents()).sort(), ["&lt;", "<b>", "van"]);
  const maze = await open(t, { levels: `// ${name}\nS.E\n...` }, "maze", "levels");
  assert.ok((await maze.textContent("#summary")).includes(name));
  assert.equal((await roads.locator("b").count()) + (await maze.locator("b").count()), 0);
});

test("a big board fits a small window", async (t) => {
  const rows = Array.from({ length: 300 }, (_, row) => (row ? "." : "S") + ".".repeat(298) + (row ? "." : "E"));
  const page = await open(t, { big: rows.join("\n") }, "maze", "big");
  await page.setViewportSize({ width: 360, height: 640 });
  for (const part of ["#stage image", "#play", "#speed"]) {
    const { x, y, width, height } = await page.locator(part).boundingBox();
    assert.ok(width > 30 && x + width <= 360 && y + height <= 640, part);
  }
});
