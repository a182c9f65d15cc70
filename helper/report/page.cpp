#include "report/page.h"

#include "report/page/bundle.h"
#include "report/page/html.h"
#include "support/installation.h"
#include "support/json.h"

namespace cppbench::report {

void stage_page(const FolderUpdate& update) {
  const fs::path templates = installation::resource("templates/report");
  const auto bench = update.find("bench.json");
  write_file(update.staging() / "report.html",
             fill_template(read_file(templates / "report.html"),
                           {{"title", escape_html(update.folder().filename().string())},
                            {"styles", bundle_styles(templates / "report.css")},
                            {"data", script_safe_json(bench ? read_json(*bench) : Json())},
                            {"script", bundle_script(templates / "main.js")}}));
}

fs::path write_index_page(const fs::path& reports) {
  fs::create_directories(reports);
  std::string rows;
  for (const auto& entry : fs::directory_iterator(reports)) {
    const fs::path& folder = entry.path();
    if (!fs::exists(folder / "report.html")) continue;
    const std::string name = folder.filename().string();
    rows += "<li><a href=\"" + escape_url_segment(name) + "/report.html\">" + escape_html(name) + "</a>\n";
  }
  fs::path page = reports / "index.html";
  write_file(page, fill_template(read_file(installation::resource("templates/report/index.html")),
                                 {{"rows", rows}}));
  return page;
}

}  // namespace cppbench::report
