// Drives the page in headless Chromium. `scripts/test-web` builds it first. Screenshots go to `screenshots/`.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

const SOFTWARE = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"];
const WEBGPU = ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader"];
// A software GPU takes a while over its first frame.
const PATIENCE_MS = 300_000;

const executablePath =
  process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();

const server = spawn("python3", ["-u", "-m", "http.server", "--bind", "127.0.0.1", "--directory", "page", "0"], {
  stdio: ["ignore", "pipe", "ignore"],
});
after(() => server.kill());
const port = /port (\d+)/.exec(String(await once(server.stdout, "data")))?.[1];

/**
 * Opens the page. `shoot` waits for its frame, and fails if the page has complained or is on another backend.
 * @param {import("node:test").TestContext} context
 * @param {"WebGL2" | "WebGPU"} backend
 * @param {"" | "legacy"} api
 */
async function open(context, backend, api = "") {
  const browser = await chromium.launch({
    executablePath,
    args: [...SOFTWARE, ...(backend === "WebGPU" ? WEBGPU : [])],
  });
  context.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  /** @type {string[]} */
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => {
    if (message.type() === "error" || /GL_INVALID|WGSL/.test(message.text())) complaints.push(message.text());
  });
  await page.goto(`http://127.0.0.1:${port}/?${api}`);

  /** @param {string} name */
  async function shoot(name) {
    const status = await page.locator("output[aria-busy=false]").innerText();
    const bytes = await page.locator("canvas").screenshot({ path: `screenshots/${backend}${api}-${name}.png` });
    assert.deepEqual(complaints, []);
    assert.match(status, new RegExp(`^${backend}: \\d+ slices`));
    return PNG.sync.read(bytes);
  }
  return { page, shoot };
}

/**
 * The mean blue around a pixel, which is the colour of the first light that the page adds.
 * @param {PNG} picture
 * @param {number[]} pixel
 */
function blue(picture, [x, y]) {
  const around = [-2, 0, 2].flatMap((dy) => [-2, 0, 2].map((dx) => (y + dy) * picture.width + x + dx));
  return around.reduce((sum, index) => sum + picture.data[4 * index + 2], 0) / around.length;
}

// Two places on the floor, with the large sphere between them.
const LEFT_OF_SPHERE = [130, 330];
const RIGHT_OF_SPHERE = [330, 370];

/** @type {Map<string, PNG>} */
const pictures = new Map();

for (const backend of /** @type {const} */ (["WebGL2", "WebGPU"])) {
  for (const api of /** @type {const} */ (["", "legacy"])) {
    test(`a light that is added casts a shadow, which follows it: ${backend} ${api}`, async (context) => {
      const { page, shoot } = await open(context, backend, api);
      const before = await shoot("before");
      /** @type {(picture: PNG, lit: number[], shadowed?: number[]) => void} */
      const expect = (picture, lit, shadowed) => {
        const gain = (/** @type {number[]} */ pixel) => blue(picture, pixel) - blue(before, pixel);
        assert.ok(gain(lit) > 10, `${lit} should be lit, and gained ${gain(lit)}`);
        if (shadowed) assert.ok(Math.abs(gain(shadowed)) < 2, `${shadowed} should be in shadow: ${gain(shadowed)}`);
      };

      await page.getByRole("button", { name: "Add a point light" }).click();
      const added = await shoot("added");
      expect(added, RIGHT_OF_SPHERE, LEFT_OF_SPHERE);
      pictures.set(backend + api, added);

      await page.getByLabel("X", { exact: true }).fill("-5.5");
      expect(await shoot("moved"), LEFT_OF_SPHERE, RIGHT_OF_SPHERE);

      await page.getByLabel("Shadow", { exact: true }).uncheck();
      expect(await shoot("unshadowed"), RIGHT_OF_SPHERE);
    });
  }
}

// Places in the ported project's picture. The swaying ball casts through a converted vertex shader.
const OPEN_FLOOR = [700, 450];
const ORANGE_BALL = [340, 310];
const CYAN_BALL = [650, 310];
const SWAYING_SHADOW = [555, 250];

for (const backend of /** @type {const} */ (["WebGL2", "WebGPU"])) {
  test(`materials that inpass port converted are drawn: ${backend}`, async (context) => {
    const { page, shoot } = await open(context, backend);
    await shoot("before");
    await page.evaluate(async (module) => {
      const canvas = Object.assign(document.createElement("canvas"), { width: 960, height: 540 });
      document.querySelector("canvas")?.replaceWith(canvas);
      await (await import(module)).draw_ported(canvas);
    }, "/module/inpass_web.js");
    const picture = await shoot("ported");
    const gain = (/** @type {number[]} */ pixel) => blue(picture, pixel) - blue(picture, OPEN_FLOOR);
    assert.ok(gain(ORANGE_BALL) < -20 && gain(ORANGE_BALL) > -50, `the orange ball gained ${gain(ORANGE_BALL)}`);
    assert.ok(gain(CYAN_BALL) > 10, `the cyan ball gained ${gain(CYAN_BALL)}`);
    assert.ok(gain(SWAYING_SHADOW) < -60, `the shadow gained ${gain(SWAYING_SHADOW)}`);
    pictures.set(`${backend}ported`, picture);
  });
}

test("WebGL2 and WebGPU draw the same picture", () => {
  for (const api of ["", "legacy", "ported"]) {
    const [gl, gpu] = [pictures.get(`WebGL2${api}`), pictures.get(`WebGPU${api}`)];
    assert.ok(gl && gpu, "a picture is missing");
    const share = gl.data.filter((value, index) => Math.abs(value - gpu.data[index]) > 16).length / gl.data.length;
    console.log(`${api || "core"}: ${share} of the channels differ`);
    assert.ok(share < 0.002, `${share} of the channels differ`);
  }
});
