// Turns a value known at run time into a template's argument.
#pragma once

#include <type_traits>

namespace kinema {

/// Calls `use` with whichever of the choices equals `value`, as a compile-time constant.
template <auto... Choices, class Value, class Use>
void withConstant(Value value, const Use& use) {
  ((value == Choices ? use(std::integral_constant<Value, Choices>()) : void()), ...);
}

template <class Use>
void withFlag(bool flag, const Use& use) {
  withConstant<false, true>(flag, use);
}

}  // namespace kinema
