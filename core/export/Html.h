// The pieces that the HTML report is made of. Unless it is called `text`, a string is HTML already.
#pragma once

#include "core/export/Pictures.h"

namespace bufscope {

/// Safe in an element and in a quoted attribute.
std::string htmlText(std::string_view text);
std::string htmlLink(const std::string &anchor, const std::string &content);
std::string element(const std::string &tag, const std::string &content,
                    const std::string &attributes = {});
std::string aside(const std::string &text);
/// As an image, so that its ids and styles stay its own.
std::string figure(const Picture &picture);
/// Says why if it cannot be laid out, since a report is worth having without it.
std::string graphFigure(const std::string &title, Graph graph, bool isOpen);

} // namespace bufscope
