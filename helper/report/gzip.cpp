#include "report/gzip.h"

#include <zlib.h>

#include "support/error.h"

namespace cppbench::report {

std::string gzipped(std::string bytes) {
  constexpr int kGzipWindowBits = MAX_WBITS + 16;
  constexpr int kLevel = 3;  // the default takes three times as long, for a tenth less
  z_stream stream{};
  if (deflateInit2(&stream, kLevel, Z_DEFLATED, kGzipWindowBits, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
    fail("cannot compress the data: out of memory");
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  const bool whole = stream.total_in == bytes.size();
  if (deflateEnd(&stream) != Z_OK || !whole) fail("cannot compress the data: it is above 4 GiB");
  return packed;
}

}  // namespace cppbench::report
