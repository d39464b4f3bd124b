// Presses the controls of the pages that pages.R saved in build/browser, and
// leaves screenshots beside them. CHROMIUM names a browser that is not on PATH.
const assert = require("node:assert/strict");
const { execSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const SCREENS = {
  slide: { width: 1280, height: 720 },
  phone: { width: 375, height: 740 },
};
const saved = (name) => path.resolve("build/browser", name);
let browser;

before(async () => {
  const executablePath =
    process.env.CHROMIUM ?? String(execSync("command -v chromium")).trim();
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
});
after(() => browser.close());

// Runs `body` on a page, which must raise no error and fetch nothing.
async function onPage(name, body, screen = "slide") {
  const page = await browser.newPage({
    viewport: SCREENS[screen], isMobile: screen === "phone", offline: true,
  });
  const url = pathToFileURL(saved(`${name}.html`)).href;
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on("request", (request) => {
    if (request.url() !== url) faults.push(request.url());
  });
  await page.goto(url);
  await body(page);
  assert.deepEqual(faults, []);
  await page.close();
}

const press = (page, name) => page.getByRole("button", { name }).click();
const textOf = (page, name) => page.locator(`.mcmclab-${name}`).innerText();
const frameOf = async (page) =>
  Number(await page.getByRole("slider").inputValue());
const pictureOf = (page) =>
  page.locator("canvas").first().evaluate((canvas) => canvas.toDataURL());

test("the buttons step, play and pause", () => onPage("long", async (page) => {
  const start = await pictureOf(page);
  await press(page, "Step");
  assert.equal(await textOf(page, "clock"), "Transitions: 1 of 10,000");
  assert.notEqual(await pictureOf(page), start);
  await press(page, "Back");
  await press(page, "Back");
  assert.equal(await frameOf(page), 0);
  assert.equal(await pictureOf(page), start);

  await press(page, "Play");
  await page.waitForFunction(() => document.querySelector("input").value > 3);
  await press(page, "Pause");
  const paused = await frameOf(page);
  await page.waitForTimeout(300);
  assert.equal(await frameOf(page), paused);

  await page.getByRole("slider").fill("9500");
  await page.getByLabel("Speed").selectOption("1000");
  await press(page, "Play");
  await page.getByRole("button", { name: "Play" }).waitFor();
  const figures = fs.readFileSync(saved("long.txt"), "utf8").trim();
  assert.equal((await textOf(page, "tally")).split(", error")[0], figures);
}));

test("the keys work, and turn no slide", () => onPage("race", async (page) => {
  await page.keyboard.press("Tab");
  await page.evaluate(() => {
    document.addEventListener("keydown", () => (document.title = "turned"));
  });
  for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"]) {
    await page.keyboard.press(key);
  }
  assert.equal(await frameOf(page), 2);
  await page.keyboard.press("End");
  assert.equal(await textOf(page, "clock"), "Evaluations: 3,000 of 3,000");
  await page.keyboard.press("Home");
  assert.equal(await frameOf(page), 0);
  await page.keyboard.press("Space");
  await page.getByRole("button", { name: "Pause" }).waitFor();
  await page.getByRole("slider").press("Space");
  await page.getByRole("button", { name: "Play" }).waitFor();
  assert.notEqual(await page.title(), "turned");
}));

test("names stay text", () => onPage("own", async (page) => {
  const title = await page.locator(".mcmclab-title").first().innerText();
  assert.match(title, /^<\/script><img src=x/);
  assert.equal(await page.locator("img").count(), 0);
  assert.doesNotMatch(await textOf(page, "player"), /truth|error \d/);
}));

// No speed is asserted, since it is the machine's as much as the code's.
test("a long run plays to its end", (t) => onPage("long", async (page) => {
  await page.getByRole("slider").fill("9900");
  await page.getByLabel("Speed").selectOption("100");
  const rate = await page.evaluate(async () => {
    const play = document.querySelector("button");
    const began = performance.now();
    let frames = 0;
    for (play.click(); play.textContent === "Pause"; frames++) {
      await new Promise(requestAnimationFrame);
    }
    return (1000 * frames) / (performance.now() - began);
  });
  t.diagnostic(`${Math.round(rate)} pictures a second, with 10,000 draws`);
  assert.equal(await frameOf(page), 10000);
}));

for (const screen of Object.keys(SCREENS)) {
  for (const name of ["long", "race", "own", "trace", "bare"]) {
    test(`${name} fits a ${screen}`, () => onPage(name, async (page) => {
      const slider = page.getByRole("slider");
      await slider.fill(await slider.getAttribute("max"));
      const box = await page.locator(".mcmclab-player").boundingBox();
      const { width, height } = SCREENS[screen];
      assert.ok(box.width > 300 && box.x + box.width <= width);
      if (screen === "slide") assert.ok(box.y + box.height <= height);
      const file = saved(`${name}-${screen}.png`);
      await page.screenshot({ path: file, fullPage: true });
    }, screen));
  }
}
