#include "recording/heap.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <unordered_set>

#include "format/heap.h"
#include "support/error.h"
#include "support/text.h"

namespace cppbench::recording {
namespace {

namespace heap_file = format::heap;

void check_for_problem(heap_file::Problem problem) {
  switch (problem) {
    case heap_file::Problem::none:
      return;
    case heap_file::Problem::sealed_code:
      fail(
          "the system does not let a program redirect its own calls, so the allocator could not be watched.");
    case heap_file::Problem::no_allocator:
      fail("neither the program nor its libraries define malloc.");
    case heap_file::Problem::no_room:
      break;
  }
  fail(
      "the probe could not get the memory or the disk space for its counts. It needs "
      "a free file descriptor, and the right to write to the recording's folder.");
}

class HeapReader {
 public:
  HeapReader(const fs::path& path, bool in_regions) : path_(path), file_(path) {
    heap_.in_regions = in_regions;
  }

  Heap read() && {
    const auto header = part_of<heap_file::Header>(file_.bytes());
    if (header.magic != heap_file::kMagic) fail("{} is not from this version of cppbench", path_.string());
    check_for_problem(header.problem);
    heap_.new_hands_on = header.new_hands_on != 0;
    heap_.stacks_shortened = header.stacks_shortened != 0;

    // A book may lie in the block of another thread, behind the records that refer to it.
    for_each_record(heap_file::Kind::book, &HeapReader::add_book);
    for_each_record(heap_file::Kind::account, &HeapReader::add_account);
    for_each_record(heap_file::Kind::site, &HeapReader::add_site);
    for_each_record(heap_file::Kind::module, &HeapReader::add_module);
    heap_.over_time = keep_highest_peak(false);
    heap_.mapped_over_time = keep_highest_peak(true);
    for (const auto& [bound, size_class] : sizes_) heap_.sizes.push_back(size_class);
    return std::move(heap_);
  }

 private:
  struct Book {
    heap_file::Book stored{};
    std::uint64_t peak_bytes = 0;
    std::vector<std::size_t> sites;
    std::vector<std::string_view> accounts;
  };

  [[noreturn]] void damaged() const {
    fail("{} is damaged; the program may have overwritten memory that is not its own", path_.string());
  }

  template <typename Record>
  Record part_of(std::string_view bytes) const {
    if (bytes.size() < sizeof(Record)) damaged();
    Record record{};
    std::memcpy(&record, bytes.data(), sizeof record);
    return record;
  }

  void for_each_record(heap_file::Kind kind, void (HeapReader::*add)(std::string_view)) {
    const std::string_view bytes = file_.bytes();
    for (std::size_t offset = heap_file::kBlockSize; offset < bytes.size();) {
      const auto head = part_of<heap_file::RecordHead>(bytes.substr(offset));
      if (head.kind == heap_file::Kind::empty && head.size == 0) {
        offset += heap_file::kBlockSize - offset % heap_file::kBlockSize;
        continue;
      }
      if (head.kind > heap_file::Kind::site || head.size < sizeof head || head.size > bytes.size() - offset)
        damaged();
      if (head.kind == kind) (this->*add)(bytes.substr(offset, head.size));
      offset += head.size;
    }
  }

  /// Null if the book is not of the part of the run that is measured.
  Book* measured_book(std::uint32_t number) {
    const auto found = books_.find(number);
    if (found == books_.end()) damaged();
    return (found->second.stored.in_region != 0) == heap_.in_regions ? &found->second : nullptr;
  }

  void add_book(std::string_view bytes) {
    const auto stored = part_of<heap_file::Book>(bytes);
    books_[stored.number].stored = stored;
  }

  void add_module(std::string_view bytes) {
    const auto module = part_of<heap_file::Module>(bytes);
    bytes.remove_prefix(sizeof module);
    if (bytes.size() < std::size_t{module.path_size} + module.build_id_size) damaged();
    // Nobody needs to find, or to fetch from a device, a binary that is on no stack.
    if (!modules_on_stacks_.contains(module.number)) return;
    const std::uint64_t start = std::uint64_t{module.number} << heap_file::kOffsetBits;
    heap_.mappings.push_back({start, start + module.size, module.file_offset,
                              std::string(bytes.substr(0, module.path_size)),
                              to_hex(bytes.substr(module.path_size, module.build_id_size))});
  }

  void add_account(std::string_view bytes) {
    const auto account = part_of<heap_file::Account>(bytes);
    if (account.used_spans > heap_file::kSpans || account.span_shift >= 64) damaged();
    Book* book = measured_book(account.book);
    if (book == nullptr) return;
    book->accounts.push_back(bytes);
    for (int index = 0; index < heap_file::kSizeClasses && book->stored.is_mapped == 0; ++index) {
      if (account.sizes[index].allocations == 0) continue;
      SizeClass& size_class = sizes_[index];
      size_class.up_to_bytes = std::uint64_t{1} << index;
      size_class.allocations += static_cast<double>(account.sizes[index].allocations);
      size_class.bytes += static_cast<double>(account.sizes[index].bytes);
    }
  }

  void add_site(std::string_view bytes) {
    const auto stored = part_of<heap_file::Site>(bytes);
    bytes.remove_prefix(sizeof stored);
    if (stored.frames == 0 || bytes.size() / sizeof(std::uint64_t) < stored.frames) damaged();
    Book* book = measured_book(stored.book);
    if (book == nullptr) return;
    HeapSite site{.addresses = std::vector<std::uint64_t>(stored.frames),
                  .is_mapped = book->stored.is_mapped != 0,
                  .allocations = stored.allocations,
                  .bytes = stored.bytes,
                  .short_lived = stored.short_lived,
                  .peak_bytes = stored.bytes_at_peak(book->stored),
                  .leaked_bytes = stored.live_bytes - std::min(stored.runtime_bytes, stored.live_bytes)};
    std::memcpy(site.addresses.data(), bytes.data(), stored.frames * sizeof(std::uint64_t));
    for (const std::uint64_t place : site.addresses)
      modules_on_stacks_.insert(place >> heap_file::kOffsetBits);
    book->peak_bytes += site.peak_bytes;
    book->sites.push_back(heap_.sites.size());
    heap_.sites.push_back(std::move(site));
  }

  /// Processes peak at different times, so their peaks do not add up. As with resident memory, the highest
  /// one stands for the run.
  LiveBytes keep_highest_peak(bool is_mapped) {
    const Book* highest = nullptr;
    for (const auto& [number, book] : books_) {
      if ((book.stored.is_mapped != 0) == is_mapped && book.peak_bytes > (highest ? highest->peak_bytes : 0))
        highest = &book;
    }
    for (const auto& [number, book] : books_) {
      if ((book.stored.is_mapped != 0) != is_mapped || &book == highest) continue;
      for (const std::size_t site : book.sites) heap_.sites[site].peak_bytes = 0;
    }
    return highest ? live_bytes_of(*highest) : LiveBytes{};
  }

  /// Adds up the threads, in the steps of the one whose steps are longest.
  LiveBytes live_bytes_of(const Book& book) const {
    int shift = 0;
    for (const std::string_view bytes : book.accounts)
      shift = std::max<int>(shift, part_of<heap_file::Account>(bytes).span_shift);
    std::vector<std::uint64_t> sum(heap_file::kSpans + 1);
    std::size_t steps = 0;
    for (const std::string_view bytes : book.accounts) {
      const auto account = part_of<heap_file::Account>(bytes);
      std::vector<std::uint64_t> most;
      for (std::uint64_t span = 0; span < account.used_spans; ++span) {
        most.resize((span >> (shift - account.span_shift)) + 1);
        most.back() = std::max(most.back(), account.spans[span].most);
      }
      steps = std::max(steps, most.size());
      most.resize(sum.size(), account.live_bytes);
      for (std::size_t step = 0; step < sum.size(); ++step) sum[step] += most[step];
    }
    sum.resize(steps + 1);
    // Within a step the threads need not have had their most at the same moment.
    for (std::uint64_t& bytes : sum) bytes = std::min(bytes, book.peak_bytes);
    return {std::ldexp(1.0, shift), std::move(sum)};
  }

  fs::path path_;
  MappedFile file_;
  Heap heap_;
  std::map<std::uint32_t, Book> books_;
  std::map<int, SizeClass> sizes_;
  std::unordered_set<std::uint64_t> modules_on_stacks_;
};

}  // namespace

Heap read_heap(const fs::path& folder, bool in_regions) {
  const fs::path path = folder / heap_file::kFile;
  if (!fs::exists(path) || fs::is_empty(path)) {
    fail(
        "the probe recorded nothing. It could not write to the recording's folder, or the program's C "
        "library "
        "does not run .preinit_array, as musl does not.");
  }
  return HeapReader(path, in_regions).read();
}

}  // namespace cppbench::recording
