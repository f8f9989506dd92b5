#include "core/export/Html.h"

namespace bufscope {

std::string htmlText(std::string_view text) {
  return QString::fromUtf8(QByteArrayView(text)).toHtmlEscaped().toStdString();
}

std::string htmlLink(const std::string &anchor, const std::string &content) {
  return "<a href=\"#" + anchor + "\">" + content + "</a>";
}

std::string element(const std::string &tag, const std::string &content,
                    const std::string &attributes) {
  return "<" + tag + (attributes.empty() ? "" : " " + attributes) + ">" + content + "</" + tag +
         ">";
}

std::string aside(const std::string &text) {
  return element("p", htmlText(text), R"(class="faint")");
}

std::string figure(const Picture &picture) {
  // Wider ones scroll, since their text could not be read if they were shrunk to fit.
  constexpr int widestFitted = 1500;
  const QByteArray svg = QByteArray::fromStdString(toSvg(picture)).toBase64();
  return element("figure",
                 "<img width=\"" + std::to_string(picture.size.width()) + "\" height=\"" +
                     std::to_string(picture.size.height()) + "\" alt=\"" + htmlText(picture.title) +
                     "\" src=\"data:image/svg+xml;base64," + svg.toStdString() + "\">",
                 picture.size.width() > widestFitted ? R"(class="wide")" : "");
}

std::string graphFigure(const std::string &title, Graph graph, bool isOpen) {
  Result<Drawing> drawing = layOut(std::move(graph));
  return element("details",
                 element("summary", title) + (drawing ? figure(pictureOf(std::move(*drawing)))
                                                      : aside(drawing.error().message)),
                 isOpen ? "open" : "");
}

} // namespace bufscope
