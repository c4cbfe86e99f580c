// The Node worker's loop, with the protocol of serve.py: `node serve.cjs REQUEST_FD REPLY_FD`.
"use strict";

const fs = require("node:fs");
const net = require("node:net");
const readline = require("node:readline");
const { setImmediate: nextTurn } = require("node:timers/promises");
const { SetupError } = require("./options.cjs");

const MAX_MESSAGE_CHARS = 300;
const [requestFd, replyFd] = process.argv.slice(2).map(Number);

function send(message) {
  fs.writeFileSync(replyFd, JSON.stringify(message) + "\n");
}

function describe(error) {
  return String(error).slice(0, MAX_MESSAGE_CHARS).replace(/\s+/g, " ");
}

function goOffline() {
  const refuse = () => {
    throw new Error("no network while extracting");
  };
  net.Socket.prototype.connect = refuse;
  globalThis.fetch = async () => refuse();
}

async function extract(driver, { html, url, extras }) {
  const page = { html, url: URL.canParse(url) ? url : undefined };
  const wallStart = performance.now();
  const cpuStart = process.cpuUsage();
  const output = await driver.extract(page);
  const { user, system } = process.cpuUsage(cpuStart);
  const answer = {
    wall_ms: performance.now() - wallStart,
    cpu_ms: (user + system) / 1000,
    text: output.text ?? "",
    is_html: output.isHtml ?? false,
  };
  if (extras.includes("metadata")) {
    answer.title = output.title || null;
    answer.author = output.author || null;
  }
  if (driver.readerable && extras.includes("readerable")) {
    try {
      answer.readerable = driver.readerable(page);
    } catch {
      // Asking for an extra must not change how the text is scored.
    }
  }
  return answer;
}

async function load(setup) {
  try {
    const driver = await require(`./drivers/${setup.driver}.cjs`).load(setup.options);
    const extras = driver.readerable ? ["metadata", "readerable"] : ["metadata"];
    send({ runtime: `Node ${process.versions.node}`, extras, timed: true, warm_up: true });
    return driver;
  } catch (error) {
    const known = error instanceof SetupError;
    send({ error: known ? error.message : `loading it failed with ${describe(error)}` });
    process.exit();
  }
}

async function serve() {
  let driver;
  goOffline();
  const input = fs.createReadStream(null, { fd: requestFd, highWaterMark: 1 << 20 });
  for await (const line of readline.createInterface({ input })) {
    const request = JSON.parse(line);
    if (!driver) {
      driver = await load(request);
      continue;
    }
    try {
      send(await extract(driver, request));
    } catch (error) {
      send({ status: "error", error: describe(error), invalid: error instanceof TypeError });
    }
    await nextTurn(); // jsdom frees a closed window only once the event loop has turned.
  }
}

serve();
