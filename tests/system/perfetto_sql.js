// Usage: node perfetto_sql.js ENGINE_FOLDER TRACE SQL...
//
// Runs Perfetto's trace processor, from the web UI's engine_bundle.js and trace_processor.wasm, with no
// browser and no network. Prints a JSON array of rows for each query.

import fs from "node:fs";
import path from "node:path";
import vm from "node:vm";

// Field numbers of Perfetto's trace_processor.proto.
const STREAM = { message: 1 };
const RPC = { sequence: 1, request: 2, traceData: 101, queryArgs: 103, appendResult: 201, queryResult: 203 };
const METHOD = { appendTrace: 1, finishTrace: 2, query: 3 };
const APPEND_RESULT = { error: 2 };
const QUERY_ARGS = { sql: 1 };
const QUERY_RESULT = { columnNames: 1, error: 2, batch: 3 };
const BATCH = { cellTypes: 1, integers: 2, doubles: 3, strings: 5 };
const CELL = { integer: 2n, double: 3n, string: 4n };
const WIRE = { varint: 0, fixed64: 1, bytes: 2 };

/** @typedef {Map<number, Buffer[]>} Message The fields that are not varints, by number. */
/** @typedef {(method: number, argument?: Buffer) => Message[]} Engine */

/** @param {number} value */
function varint(value) {
  const bytes = [];
  for (; value > 127; value >>>= 7) bytes.push((value & 127) | 128);
  return Buffer.from([...bytes, value]);
}

/**
 * @param {number} number
 * @param {number | Buffer} value
 */
function field(number, value) {
  return typeof value === "number"
    ? Buffer.concat([varint(number << 3), varint(value)])
    : Buffer.concat([varint((number << 3) | WIRE.bytes), varint(value.length), value]);
}

class Cursor {
  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.rest = bytes;
  }

  /** @param {number} size */
  take(size) {
    const taken = this.rest.subarray(0, size);
    this.rest = this.rest.subarray(size);
    return taken;
  }

  varint() {
    let value = 0n;
    for (let shift = 0n; ; shift += 7n) {
      const byte = this.take(1).readUInt8();
      value |= BigInt(byte & 127) << shift;
      if (byte < 128) return value;
    }
  }
}

/**
 * @param {Buffer} bytes
 * @returns {Message}
 */
function decode(bytes) {
  const message = new Map();
  for (const cursor = new Cursor(bytes); cursor.rest.length > 0; ) {
    const tag = Number(cursor.varint());
    const wire = tag & 7;
    if (wire === WIRE.varint) {
      cursor.varint();
      continue;
    }
    const size = wire === WIRE.bytes ? Number(cursor.varint()) : wire === WIRE.fixed64 ? 8 : 4;
    message.set(tag >> 3, [...(message.get(tag >> 3) ?? []), cursor.take(size)]);
  }
  return message;
}

/**
 * @param {Message} message
 * @param {number} number
 */
function first(message, number) {
  return message.get(number)?.[0] ?? Buffer.alloc(0);
}

/** @param {Buffer} error */
function check(error) {
  if (error.length > 0) throw new Error(String(error));
}

/**
 * The bundle expects to be a web worker, and fetches its WebAssembly.
 * @param {string} folder
 * @returns {Promise<Engine>}
 */
async function startEngine(folder) {
  class FileRequest {
    /**
     * @param {string} _method
     * @param {string} url
     */
    open(_method, url) {
      this.response = fs.readFileSync(path.join(folder, path.basename(url)));
    }
    send() {}
  }
  /** @type {any} */
  const worker = Object.assign(globalThis, {
    self: globalThis,
    location: { href: "file:///engine_bundle.js" },
    importScripts() {},
    XMLHttpRequest: FileRequest,
  });
  vm.runInThisContext(fs.readFileSync(path.join(folder, "engine_bundle.js"), "utf8"));
  await new Promise(setImmediate);

  /** @type {Buffer[]} */
  const received = [];
  /** @type {any} */
  const port = { postMessage: (/** @type {Uint8Array} */ data) => received.push(Buffer.from(data)) };
  worker.onmessage({ data: port });
  let sequence = 0;
  return (method, argument = Buffer.alloc(0)) => {
    const request = Buffer.concat([field(RPC.sequence, sequence++), field(RPC.request, method), argument]);
    port.onmessage({ data: field(STREAM.message, request) });
    return (decode(Buffer.concat(received.splice(0))).get(STREAM.message) ?? []).map(decode);
  };
}

/** @param {Message} batch */
function cellsOf(batch) {
  const integers = new Cursor(first(batch, BATCH.integers));
  const doubles = new Cursor(first(batch, BATCH.doubles));
  const strings = String(first(batch, BATCH.strings)).split("\0");
  const cells = [];
  for (const types = new Cursor(first(batch, BATCH.cellTypes)); types.rest.length > 0; ) {
    const type = types.varint();
    if (type === CELL.integer) cells.push(Number(BigInt.asIntN(64, integers.varint())));
    else if (type === CELL.double) cells.push(doubles.take(8).readDoubleLE());
    else cells.push(type === CELL.string ? strings.shift() : null);
  }
  return cells;
}

/**
 * @param {Engine} engine
 * @param {string} sql
 */
function query(engine, sql) {
  const replies = engine(METHOD.query, field(RPC.queryArgs, field(QUERY_ARGS.sql, Buffer.from(sql))));
  const results = replies.map((reply) => decode(first(reply, RPC.queryResult)));
  for (const result of results) check(first(result, QUERY_RESULT.error));
  const columns = results[0].get(QUERY_RESULT.columnNames)?.length ?? 1;
  const cells = results.flatMap((result) => (result.get(QUERY_RESULT.batch) ?? []).map(decode).flatMap(cellsOf));
  return Array.from({ length: cells.length / columns }, (_, row) => cells.slice(row * columns, (row + 1) * columns));
}

async function main() {
  const [folder, trace, ...queries] = process.argv.slice(2);
  const engine = await startEngine(folder);
  const [appended] = engine(METHOD.appendTrace, field(RPC.traceData, fs.readFileSync(trace)));
  check(first(decode(first(appended, RPC.appendResult)), APPEND_RESULT.error));
  engine(METHOD.finishTrace);
  const lines = queries.map((sql) => JSON.stringify(query(engine, sql)) + "\n");
  process.stdout.write(lines.join(""), () => process.exit(0));
}

main();
