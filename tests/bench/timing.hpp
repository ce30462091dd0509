#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

#include "kernels/backend.hpp"

namespace heightstack::test {

/// Times 25 rounds on the host's clock, or 5 of slow work.
inline double medianMilliseconds(Backend& backend, const std::function<void(int round)>& work) {
  std::vector<double> times;
  for (int round = 0; round < 25; ++round) {
    const auto start = std::chrono::steady_clock::now();
    work(round);
    backend.finish();
    times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    if (round >= 4 && times.back() > 300) break;
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace heightstack::test
