#include "app/operators/operators.hpp"

#include <utility>

namespace heightstack {

std::vector<AnyFilter> everyFilter() {
  return []<std::size_t... Index>(std::index_sequence<Index...>) {
    return std::vector{AnyFilter(std::in_place_index<Index>)...};
  }(std::make_index_sequence<std::variant_size_v<AnyFilter>>());
}

std::string_view nameOf(const AnyFilter& filter) {
  return std::visit([](const auto& each) { return each.name; }, filter);
}

std::string problemOf(const AnyFilter& filter) {
  return std::visit(
      [](const auto& each) -> std::string {
        if constexpr (requires { each.problem(); }) return each.problem();
        return {};
      },
      filter);
}

std::optional<HeightCurve> curveOf(const AnyFilter& filter) {
  return std::visit(
      [](const auto& each) -> std::optional<HeightCurve> {
        if constexpr (requires { each.curve(); }) return each.curve();
        return std::nullopt;
      },
      filter);
}

Size haloOf(const AnyOperator& any, const Grid& grid) {
  return visitOperator(
      [&]<class Operator>(const Operator& each) {
        if constexpr (HasHalo<Operator>) return Rect::of(each.halo(grid)).within(Rect::of(grid.size)).size();
        return Size{};
      },
      any);
}

Rect withHalo(Rect cells, Size halo, Size grid) {
  if (cells.empty()) return {};
  return Rect{cells.left - halo.width, cells.top - halo.height, cells.right + halo.width, cells.bottom + halo.height}
      .within(Rect::of(grid));
}

void runOperator(const AnyOperator& any, const OperatorJob& job, MapPool& pool) {
  if (job.target.cells.empty()) return;
#if HEIGHTSTACK_HAS_CUDA
  if (pool.backend().stream() != nullptr) return runOperatorOnGpu(any, job, pool);
#endif
  runOperatorOnCpu(any, job, pool);
}

bool readsWholeGrid(const AnyFilter& filter) {
  return std::visit(
      []<class Operator>(const Operator& each) {
        if constexpr (requires { each.needsFitting(); }) return each.needsFitting();
        return requires { &Operator::transform; };
      },
      filter);
}

double workOf(const AnyFilter& filter) {
  return std::visit(
      []<class Operator>(const Operator& /*each*/) -> double {
        if constexpr (requires { Operator::work; }) return Operator::work;
        return HasHalo<Operator> ? 2 : 0;
      },
      filter);
}

bool movesSoil(const AnyFilter& filter) {
  return std::visit([]<class Operator>(const Operator& /*each*/) { return requires { Operator::movesSoil; }; }, filter);
}

WholeResult runOnWholeGrid(const AnyFilter& filter, const WholeGround& ground, const ComputeContext& context) {
  return std::visit(
      [&](const auto& each) -> WholeResult {
        if constexpr (requires { each.fittedTo(ground.heights); }) return AnyFilter(each.fittedTo(ground.heights));
        if constexpr (requires { each.transform(ground, context); }) return each.transform(ground, context);
        return {};
      },
      filter);
}

}  // namespace heightstack
