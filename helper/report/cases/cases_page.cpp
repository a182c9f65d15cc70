#include "report/cases/cases_page.h"

#include "report/bench/phrases.h"
#include "report/cases/case_tables.h"
#include "report/cases/cases_text.h"
#include "report/cases/scaling_plot.h"
#include "report/page/bundle.h"
#include "report/page/html.h"
#include "support/installation.h"
#include "support/text.h"
#include "support/timestamps.h"

namespace cppbench::report {
namespace {

// More than this is folded even where nothing changed, so that the plots stay in sight.
constexpr std::size_t kMostUnfoldedCases = 40;

/// Turns the text of a cell into its markup.
using CellMarkup = std::function<std::string(std::size_t row, std::size_t column, const std::string& text)>;

std::string grid_markup(const Grid& grid, std::string_view label, const CellMarkup& cell) {
  const auto style = [&](std::size_t column) {
    const Grid::Kind kind = grid.columns[column].kind;
    return kind == Grid::Kind::number ? "num" : kind == Grid::Kind::code ? "case" : "";
  };
  std::string markup = fmt::format(R"(<div class="cases"><table aria-label="{}"><thead><tr>)", label);
  for (std::size_t column = 0; column < grid.columns.size(); ++column)
    markup += fmt::format(R"(<th scope="col" class="{}">{}</th>)", style(column),
                          escape_html(grid.columns[column].title));
  markup += "</tr></thead><tbody>\n";
  for (std::size_t row = 0; row < grid.rows.size(); ++row) {
    markup += "<tr>";
    for (std::size_t column = 0; column < grid.columns.size(); ++column)
      markup +=
          fmt::format(R"(<td class="{}">{}</td>)", style(column), cell(row, column, grid.rows[row][column]));
    markup += "</tr>\n";
  }
  return markup + "</tbody></table></div>\n";
}

std::string_view case_tone(const analysis::CaseResult& one) {
  if (one.failed()) return "bad";
  return one.result && one.result->comparison ? tone_of(one.result->comparison->time().verdict) : "";
}

std::string cases_markup(const analysis::Suite& suite, const CaseList& cases, std::string_view label,
                         std::string_view page_name) {
  const Grid grid = case_grid(suite, cases);
  return grid_markup(grid, label, [&](std::size_t row, std::size_t column, const std::string& text) {
    const analysis::CaseResult& one = *cases[row];
    if (column == 0)
      return fmt::format(R"(<a href="./{}/{}">{}</a>)", escape_html(one.folder), page_name,
                         escape_html(text));
    const bool is_verdict = grid.columns[column].kind == Grid::Kind::text && !text.empty();
    return is_verdict ? badge_markup(text, case_tone(one), one.message) : escape_html(text);
  });
}

std::string section_markup(std::string_view title, const std::string& content) {
  return fmt::format("<section><header><h2>{}</h2></header>\n{}</section>\n", title, content);
}

std::string warnings_markup(const Warnings& warnings, std::string_view tone) {
  std::string items;
  for (const Warning& warning : warnings) items += fmt::format("<li>{}</li>\n", escape_html(warning.text));
  return items.empty() ? "" : fmt::format("<ul class=\"warnings {}\">\n{}</ul>\n", tone, items);
}

std::string tables_markup(const analysis::Suite& suite, std::string_view page_name) {
  const SortedCases sorted = sort_cases(suite);
  std::string markup;
  if (!sorted.notable.empty())
    markup += section_markup("What changed", cases_markup(suite, sorted.notable, "What changed", page_name));
  if (sorted.rest.empty()) return markup;
  const std::string rest = cases_markup(suite, sorted.rest, "Cases", page_name);
  if (sorted.notable.empty() && sorted.rest.size() <= kMostUnfoldedCases)
    return section_markup("Cases", rest);
  return markup +
         fmt::format("<details><summary>{}</summary>\n{}</details>\n",
                     counted_noun(sorted.rest.size(), sorted.notable.empty() ? "case" : "other case"), rest);
}

std::string scaling_markup(const analysis::Suite& suite) {
  if (suite.scaling.empty()) return "";
  const auto as_text = [](std::size_t, std::size_t, const std::string& text) { return escape_html(text); };
  return section_markup("Scaling",
                        grid_markup(scaling_grid(suite), "Scaling", as_text) +
                            fmt::format("<div class=\"plots\">\n{}</div>\n", scaling_plots(suite)));
}

std::string setting_markup(const Outcome& outcome) {
  const auto results = outcome.results();
  if (results.empty()) return "";
  std::string items;
  for (const LabelledFact& fact : setting_facts(*results.front()))
    items +=
        fmt::format("<div><dt>{}</dt><dd>{}</dd></div>\n", escape_html(fact.label), escape_html(fact.text));
  return section_markup("What was measured", fmt::format("<dl class=\"facts\">\n{}</dl>\n", items));
}

}  // namespace

std::string cases_page(const Outcome& outcome, const Warnings& notices, std::string_view page_name) {
  const analysis::Suite& suite = *outcome.suite;
  const fs::path templates = installation::resource("templates/report");
  const std::string content = warnings_markup(notices, "bad") +
                              warnings_markup(case_findings(suite), suite.failed() ? "bad" : "plain") +
                              tables_markup(suite, page_name) + scaling_markup(suite) +
                              warnings_markup(case_warnings(suite), "") + setting_markup(outcome);
  return fill_template(
      read_file(templates / "cases.html"),
      {{"styles", bundle_styles(templates / "cases.css")},
       {"title", escape_html(suite.name)},
       {"headline", escape_html((outcome.is_current() ? "" : "Out of date, and was ") + suite_phrase(suite))},
       {"time", escape_html(readable_timestamp(suite.time))},
       {"content", content}});
}

}  // namespace cppbench::report
