#pragma once

#include <map>
#include <string>
#include <string_view>

#include "analysis/bench/result.h"

namespace cppbench::report {

/// Text that stays text, in an element or in a quoted attribute.
std::string escape_html(std::string_view text);

/// One segment of a relative link.
std::string escape_url_segment(std::string_view text);

/// `tone` is good, bad, warn or nothing.
std::string badge_markup(std::string_view text, std::string_view tone, std::string_view explanation = "");
std::string_view tone_of(analysis::Verdict verdict);

/// Replaces each `{{name}}` of the template. What is put in is not searched again.
std::string fill_template(std::string_view text, const std::map<std::string, std::string>& values);

}  // namespace cppbench::report
