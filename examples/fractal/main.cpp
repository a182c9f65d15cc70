// Zooms into the Mandelbrot set on several threads, and writes the frames to stdout as PGM images.
#include <cppbench/cppbench.h>

#include <atomic>
#include <cstdio>
#include <thread>
#include <vector>

#include "mandelbrot.h"

using Image = std::vector<std::uint8_t>;

void render_rows(const View& view, std::atomic<int>& next_row, Image& image) {
  CPPBENCH_ZONE("render");
  for (int row = next_row++; row < kImageSize; row = next_row++)
    render_row(view, row, &image[row * kImageSize]);
}

Image render_frame(const View& view) {
  Image image(kImageSize * kImageSize);
  std::atomic<int> next_row{0};
  std::vector<std::thread> workers(2);
  for (std::thread& worker : workers) worker = std::thread([&] { render_rows(view, next_row, image); });
  for (std::thread& worker : workers) worker.join();
  return image;
}

void write_frame(const Image& image) {
  CPPBENCH_ZONE("write");
  std::printf("P5 %d %d 255\n", kImageSize, kImageSize);
  std::fwrite(image.data(), 1, image.size(), stdout);
}

int main() {
  View view{{-0.7436, 0.1318}, 3};
  for (int frame = 0; frame < 12; ++frame) {
    CPPBENCH_FRAME("zoom");
    CPPBENCH_COUNTER("magnification", 3 / view.width);
    write_frame(render_frame(view));
    view.width /= 2;
  }
}
