#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace cppbench::cli {

/// Thrown by a command whose gate failed, after it has said why.
struct GateFailed {};

// Each adds a subcommand with its options, its examples and the callback that runs it.
void add_bench_command(CLI::App& app);
void add_bisect_command(CLI::App& app);
void add_profile_command(CLI::App& app);
void add_list_command(CLI::App& app);
void add_devices_command(CLI::App& app);
void add_annotate_command(CLI::App& app);
void add_callers_command(CLI::App& app);
void add_diff_command(CLI::App& app);
void add_export_command(CLI::App& app);
void add_summary_command(CLI::App& app);
void add_index_command(CLI::App& app);
void add_record_command(CLI::App& app);
void add_import_command(CLI::App& app);
void add_instrument_command(CLI::App& app);

}  // namespace cppbench::cli
