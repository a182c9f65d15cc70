#include "mandelbrot.h"

namespace {

std::complex<double> point_at(const View& view, int row, int column) {
  const double step = view.width / kImageSize;
  return view.centre + std::complex<double>(column * step - view.width / 2, row * step - view.width / 2);
}

std::uint8_t escape_time(std::complex<double> point) {
  double x = 0;
  double y = 0;
  std::uint8_t steps = 0;
  for (; steps < 255 && x * x + y * y <= 4; ++steps) {
    const double next_x = x * x - y * y + point.real();
    y = 2 * x * y + point.imag();
    x = next_x;
  }
  return steps;
}

}  // namespace

void render_row(const View& view, int row, std::uint8_t* pixels) {
  for (int column = 0; column < kImageSize; ++column)
    pixels[column] = escape_time(point_at(view, row, column));
}
