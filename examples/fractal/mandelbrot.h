#pragma once

#include <complex>
#include <cstdint>

constexpr int kImageSize = 160;

struct View {
  std::complex<double> centre;
  double width;
};

/// Writes one row of kImageSize grey values.
void render_row(const View& view, int row, std::uint8_t* pixels);
