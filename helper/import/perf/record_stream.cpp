#include "import/perf/record_stream.h"

#include <zstd.h>

#include <memory>

#include "support/interrupt.h"
#include "support/text.h"

namespace cppbench::import {
namespace {

constexpr std::size_t kRecordHeaderSize = sizeof(perf_event_header);

// simpleperf's own records keep the upper half of their size in `misc`.
std::uint64_t body_size(const perf_event_header& header) {
  const std::uint64_t size =
      header.type >= kRecordSimpleperfKallsyms ? std::uint64_t{header.misc} << 16 | header.size : header.size;
  if (size < kRecordHeaderSize) fail("it is damaged: a record of type {} has {} bytes", header.type, size);
  return size - kRecordHeaderSize;
}

perf_event_header record_header(std::string_view bytes) {
  return ByteReader(bytes, "a record").read<perf_event_header>();
}

// Data that follows a record without being part of it.
std::uint64_t trailing_size(const PerfRecord& record) {
  ByteReader reader(record.body, "a record");
  // The simpleperf of Android 8 and 9 has this record too, but with the data inside it.
  if (record.type == kRecordTracingData) return record.body.size() > sizeof(std::uint64_t) ? 0 : reader.u32();
  return record.type == kRecordAuxiliaryData ? reader.u64() : 0;
}

class RecordUnpacker {
 public:
  explicit RecordUnpacker(const std::function<void(PerfRecord&&)>& receive) : receive_(receive) {}

  void unpack(PerfRecord&& record) {
    ByteReader reader(record.body, "a compressed record");
    switch (record.type) {
      case kRecordCompressed:
        return decompress(record.body);
      case kRecordCompressed2:
        return decompress(reader.take(reader.u64()));
      case kRecordSimpleperfSplit:
        return append(record.body);
      case kRecordSimpleperfSplitEnd:
        return;
      default:
        receive_(std::move(record));
    }
  }

  void finish() const {
    if (!unfinished_.empty()) fail("it is truncated: its last compressed or split record is not whole");
  }

 private:
  // All compressed records are one zstd stream, and a record inside it may span two of them.
  void decompress(std::string_view bytes) {
    if (!zstd_) zstd_.reset(ZSTD_createDCtx());
    block_.resize(ZSTD_DStreamOutSize());
    ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
    ZSTD_outBuffer out{};
    do {
      throw_if_interrupted();
      out = {block_.data(), block_.size(), 0};
      const std::size_t status = ZSTD_decompressStream(zstd_.get(), &out, &in);
      if (ZSTD_isError(status) != 0)
        fail("it is damaged: its records do not decompress ({})", ZSTD_getErrorName(status));
      append({block_.data(), out.pos});
    } while (in.pos < in.size || out.pos == out.size);
  }

  void append(std::string_view bytes) {
    constexpr std::uint64_t kLargestRecord = 64 << 20;
    std::string_view rest = unfinished_.append(bytes);
    while (rest.size() >= kRecordHeaderSize) {
      const perf_event_header header = record_header(rest);
      const std::uint64_t size = body_size(header);
      if (size > kLargestRecord) fail("it has a record above the limit of {}", format_bytes(kLargestRecord));
      if (size > rest.size() - kRecordHeaderSize) break;
      receive_({header.type, header.misc, std::string(rest.substr(kRecordHeaderSize, size))});
      rest.remove_prefix(kRecordHeaderSize + size);
    }
    unfinished_.erase(0, unfinished_.size() - rest.size());
  }

  const std::function<void(PerfRecord&&)>& receive_;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> zstd_{nullptr, ZSTD_freeDCtx};
  std::string block_;
  std::string unfinished_;
};

}  // namespace

void for_each_perf_record(InputStream& input, PerfDataRange range,
                          const std::function<void(PerfRecord&&)>& receive) {
  RecordUnpacker unpacker(receive);
  for (std::uint64_t position = range.begin; position < range.end;) {
    throw_if_interrupted();
    const perf_event_header header =
        record_header(input.read_at(position, kRecordHeaderSize, "the last record"));
    PerfRecord record{header.type, header.misc};
    input.append_to(record.body, body_size(header), "the last record");
    const std::uint64_t trailing = trailing_size(record);
    input.expect(input.position(), trailing, "the last record");
    position = input.position() + trailing;
    if (position > range.end) fail("it is damaged: a record passes the end of its section");
    unpacker.unpack(std::move(record));
  }
  unpacker.finish();
}

}  // namespace cppbench::import
