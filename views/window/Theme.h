// Light or dark, as the user chose, or as the desktop has it.
#pragma once

#include <cstdint>

namespace bufscope {

enum class Theme : std::uint8_t { Desktop, Light, Dark };

Theme chosenTheme();
/// Remembers it, and applies it.
void chooseTheme(Theme theme);
void applyTheme();

} // namespace bufscope
