// The Node worker's loop, with the protocol of serve.py: `node serve.cjs REQUEST_FD REPLY_FD`.
"use strict";

const fs = require("node:fs");
const net = require("node:net");
const { setImmediate: nextTurn } = require("node:timers/promises");
const { SetupError } = require("./options.cjs");

const MAX_MESSAGE_CHARS = 300;
const [requestFd, replyFd] = process.argv.slice(2).map(Number);

function read(size) {
  const buffer = Buffer.allocUnsafe(size);
  for (let filled = 0; filled < size; ) {
    const count = fs.readSync(requestFd, buffer, filled, size - filled);
    if (!count) process.exit();
    filled += count;
  }
  return buffer;
}

/** See wire.py. */
function receive() {
  let line = "";
  for (let char; char !== "\n"; line += char) char = read(1).toString();
  const request = JSON.parse(line);
  return { ...request, html: read(request.html_bytes).toString("utf16le") };
}

function send(message) {
  fs.writeFileSync(replyFd, JSON.stringify(message) + "\n");
}

function describe(error) {
  return String(error).slice(0, MAX_MESSAGE_CHARS).replace(/\s+/g, " ");
}

/** A page's JSON-LD can put any value where an extractor promises a string. */
function text(name, value) {
  if (typeof value === "object") throw new TypeError(`the ${name} is ${JSON.stringify(value)}`);
  return String(value);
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
    is_html: driver.gives === "html",
  };
  if (extras.includes("metadata")) {
    try {
      for (const name of ["title", "author", "date"]) {
        if (output[name]) answer[name] = text(name, output[name]);
      }
    } catch (error) {
      answer.metadata_error = describe(error);
    }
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
    const driver = await require(`./drivers/${setup.driver}.cjs`).load(setup);
    const extras = driver.readerable ? ["metadata", "readerable"] : ["metadata"];
    send({
      runtime: `Node ${process.versions.node}`,
      extras,
      timed: true,
      warm_up: true,
      gives: driver.gives,
      added_options: driver.addedOptions,
    });
    return driver;
  } catch (error) {
    const known = error instanceof SetupError;
    send({ error: known ? error.message : `loading it failed with ${describe(error)}` });
    process.exit();
  }
}

async function serve() {
  goOffline();
  const driver = await load(receive());
  for (;;) {
    const request = receive();
    try {
      send(await extract(driver, request));
    } catch (error) {
      send({ status: "error", error: describe(error), invalid: error instanceof TypeError });
    }
    await nextTurn(); // jsdom frees a closed window only once the event loop has turned.
  }
}

serve();
