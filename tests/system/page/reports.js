// The report folders that conftest.py has made, under REPORTS, and one browser for a file of tests.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { addressOf, launch, visit } from "./browser.js";

const browser = await launch();
after(() => browser.close());

export function stored(name, file) {
  return JSON.parse(readFileSync(join(process.env.REPORTS, name, file), "utf8"));
}

/** `where` is a report's name or a page's file name, with an optional "#route". */
export function pageTest(title, where, use, options) {
  const [, name, route] = /^([^#]*)(.*)$/.exec(where);
  const file = join(process.env.REPORTS, name.endsWith(".html") ? name : `${name}/report.html`);
  test(title, () => visit(browser, addressOf(file, route), use, options));
}

/** A function of a profile, with its index. */
export function functionNamed(profile, name) {
  const index = profile.functions.findIndex((fn) => new RegExp(`(^|::| )${name}(\\(|$)`).test(fn.name));
  return { index, ...profile.functions[index] };
}
