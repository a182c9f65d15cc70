/** @import { Profile } from "../data/profile.js" */
/** @import { Finding } from "../data/types.js" */
import { html } from "../dom.js";
import { duration, shortPlace } from "../format.js";
import { functionLink } from "../widgets/figures.js";
import { muted, section } from "../widgets/layout.js";

/**
 * @param {Profile} profile
 * @param {Finding} finding
 */
function findingItem(profile, finding) {
  const link = functionLink(profile.functions[finding.function], { line: finding.line });
  return html(
    "li",
    {},
    html(
      "div",
      "one-line",
      html("b", {}, `${duration(finding.at_stake_ns)} at stake`),
      muted(`\u00a0at ${shortPlace(finding)}, in\u00a0`),
      link,
    ),
    html("div", {}, finding.evidence),
    html("div", "muted", finding.advice),
  );
}

/** @param {Profile} profile */
export function findingsSection(profile) {
  const items = (profile.facts.findings ?? []).map((finding) => findingItem(profile, finding));
  return items.length > 0 && section("Findings", null, html("ol", "warnings findings", items));
}
