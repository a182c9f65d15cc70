#include "symbols/binary/symbol_table.h"

#include <tuple>

#include "symbols/binary/plt.h"

namespace cppbench::symbols {
namespace {

auto symbol_order(const Symbol& symbol) {
  const bool mangled = symbol.name.starts_with("_Z");
  const std::size_t underscores = mangled ? 0 : symbol.name.find_first_not_of('_');
  return std::tuple(symbol.range.begin, symbol.binding != Symbol::Binding::stub, underscores, symbol.binding,
                    symbol.name.size(), symbol.name);
}

Symbol::Binding binding_of(const GElf_Sym& symbol) {
  if (GELF_ST_BIND(symbol.st_info) == STB_LOCAL) return Symbol::Binding::local;
  return GELF_ST_BIND(symbol.st_info) == STB_WEAK ? Symbol::Binding::weak : Symbol::Binding::global;
}

}  // namespace

SymbolTable::SymbolTable(std::span<const ElfFile* const> files, const recording::EmbeddedSymbols* embedded) {
  std::vector<Symbol> labels;
  for (const ElfFile* file : files) {
    const ElfFile::Section* table = file->section(".symtab");
    if (!table) table = file->section(".dynsym");
    if (table) add_symbols(*file, *table, labels);
  }
  if (embedded) {
    for (const auto& symbol : embedded->symbols) {
      symbols_.push_back({{symbol.address, symbol.address + symbol.size}, symbol.name});
    }
  }
  add_labels(std::move(labels));
  sort();
  for (const ElfFile* file : files) {
    if (file->has_code()) add_stubs(*file);
  }
  sort();
  for (std::size_t index = 0; index < symbols_.size(); ++index) index_.add(symbols_[index].range, index);
  index_.seal();
}

void SymbolTable::add_symbols(const ElfFile& file, const ElfFile::Section& table,
                              std::vector<Symbol>& labels) {
  Elf_Data* data = elf_getdata(table.handle, nullptr);
  const std::uint64_t thumb_bit = file.architecture() == recording::Architecture::arm ? 1 : 0;
  std::string_view unit;
  GElf_Sym entry;
  for (int index = 1; gelf_getsym(data, index, &entry); ++index) {
    const char* text = elf_strptr(file.handle(), table.header.sh_link, entry.st_name);
    const std::string_view name = text ? text : "";
    const int type = GELF_ST_TYPE(entry.st_info);
    if (type == STT_FILE) unit = name;
    // Assembly often leaves the type out. On Arm, names such as $x only say that code follows.
    const bool is_function =
        type == STT_FUNC || type == STT_GNU_IFUNC || (type == STT_NOTYPE && !name.starts_with('$'));
    const std::uint64_t address = entry.st_value & ~thumb_bit;
    if (!is_function || name.empty() || entry.st_shndx == SHN_UNDEF) continue;
    const ElfFile::Section* section = file.code_section_at(address);
    if (!section || section->is_plt()) continue;
    // Among exported symbols alone, a label would get all the nameless code behind it.
    if (type == STT_NOTYPE && entry.st_size == 0 && table.name != ".symtab") continue;
    const Symbol::Binding binding = binding_of(entry);
    const bool is_label = type == STT_NOTYPE && entry.st_size == 0;
    (is_label ? labels : symbols_)
        .push_back({{address, is_label ? section->range().end : address + entry.st_size},
                    name.substr(0, name.find('@')),
                    binding == Symbol::Binding::local ? unit : "",
                    binding,
                    type == STT_GNU_IFUNC});
  }
}

// A label has no size. It names the code up to the next function, unless it lies inside one. A local label
// behind another label is taken for a branch target, since nothing in the table tells it from a function.
void SymbolTable::add_labels(std::vector<Symbol> labels) {
  if (labels.empty()) return;
  for (Symbol& label : labels) label.is_label = true;
  symbols_.insert(symbols_.end(), labels.begin(), labels.end());
  std::sort(symbols_.begin(), symbols_.end(), [](const Symbol& a, const Symbol& b) {
    return std::tie(a.range.begin, a.is_label, a.binding) < std::tie(b.range.begin, b.is_label, b.binding);
  });
  std::vector<Symbol> kept;
  std::uint64_t functions_end = 0;
  for (const Symbol& symbol : symbols_) {
    const bool follows_label =
        !kept.empty() && kept.back().is_label && kept.back().range.contains(symbol.range.begin);
    if (symbol.is_label) {
      const bool is_inner = follows_label && (symbol.binding == Symbol::Binding::local ||
                                              symbol.range.begin == kept.back().range.begin);
      if (is_inner || symbol.range.begin < functions_end) continue;
    } else {
      functions_end = std::max({functions_end, symbol.range.end, symbol.range.begin + 1});
    }
    if (follows_label) kept.back().range.end = symbol.range.begin;
    kept.push_back(symbol);
  }
  symbols_ = std::move(kept);
}

void SymbolTable::add_stubs(const ElfFile& file) {
  std::vector<Symbol> stubs;
  for (const PltStub& stub : plt_stubs(file)) {
    std::string_view name = stub.name;
    if (name.empty()) {
      const auto resolver = std::partition_point(
          symbols_.begin(), symbols_.end(), [&](const Symbol& s) { return s.range.begin < stub.resolver; });
      if (resolver == symbols_.end() || resolver->range.begin != stub.resolver) continue;
      name = resolver->name;
    }
    stubs.push_back({stub.range, name, "", Symbol::Binding::stub});
  }
  symbols_.insert(symbols_.end(), stubs.begin(), stubs.end());
}

void SymbolTable::sort() {
  std::sort(symbols_.begin(), symbols_.end(), [](const Symbol& a, const Symbol& b) {
    return a.range.begin != b.range.begin ? a.range.begin < b.range.begin : symbol_order(a) < symbol_order(b);
  });
  // A symbol without a size reaches to the next one, unless so much lies between that it must be other code.
  constexpr std::uint64_t kLongestUnsized = 4096;
  std::uint64_t next = ~0ULL;
  for (std::size_t index = symbols_.size(); index-- > 0;) {
    AddressRange& range = symbols_[index].range;
    if (index + 1 < symbols_.size() && symbols_[index + 1].range.begin > range.begin) {
      next = symbols_[index + 1].range.begin;
    }
    if (range.end == range.begin) range.end = next - range.begin <= kLongestUnsized ? next : range.begin + 1;
  }
}

const Symbol* SymbolTable::find(std::uint64_t address) const {
  const std::size_t* index = index_.find(address);
  return index ? &symbols_[*index] : nullptr;
}

std::span<const Symbol> SymbolTable::aliases(const Symbol& symbol) const {
  const auto [first, last] =
      std::equal_range(symbols_.begin(), symbols_.end(), symbol,
                       [](const Symbol& a, const Symbol& b) { return a.range.begin < b.range.begin; });
  return {first, last};
}

const Symbol* SymbolTable::named(std::string_view name, const Symbol& relative) {
  if (by_name_.empty()) {
    for (const Symbol& symbol : symbols_) {
      if (symbol.binding != Symbol::Binding::stub) by_name_.emplace(symbol.name, &symbol);
    }
  }
  const Symbol* found = nullptr;
  for (auto [match, last] = by_name_.equal_range(name); match != last; ++match) {
    if (match->second->unit == relative.unit) return match->second;
    if (match->second->unit.empty() || relative.unit.empty()) found = match->second;
  }
  return found;
}

const Symbol* SymbolTable::exported(std::string_view name) {
  const Symbol* symbol = named(name, {});
  return symbol && symbol->binding != Symbol::Binding::local ? symbol : nullptr;
}

std::vector<AddressRange> SymbolTable::parts_of(const Symbol& symbol) {
  if (symbol.binding == Symbol::Binding::stub) return {symbol.range};
  const std::size_t suffix = symbol.name.rfind(".cold");
  const Symbol* hot =
      suffix == std::string_view::npos ? &symbol : named(symbol.name.substr(0, suffix), symbol);
  if (!hot) return {symbol.range};
  std::vector<AddressRange> parts{hot->range};
  for (const char* ending : {".cold", ".cold.0", ".cold.1"}) {
    if (const Symbol* cold = named(std::string(hot->name) + ending, *hot)) parts.push_back(cold->range);
  }
  const auto holds_symbol = [&](const AddressRange& part) { return part.contains(symbol.range.begin); };
  if (std::none_of(parts.begin(), parts.end(), holds_symbol)) return {symbol.range};
  return parts;
}

}  // namespace cppbench::symbols
