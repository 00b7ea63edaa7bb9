#include "compare/page/markup.hpp"

#include <nlohmann/json.hpp>
#include <sstream>

namespace riffle::compare {
namespace {

std::string as_utf8(const std::string& bytes) {
  using nlohmann::json;
  return json::parse(json(bytes).dump(-1, ' ', false, json::error_handler_t::replace)).get<std::string>();
}

}  // namespace

Markup::Markup(const std::string& text) {
  for (const char character : as_utf8(text)) {
    if (std::string_view("<>&\"").find(character) != std::string_view::npos) {
      source_ += "&#" + std::to_string(character) + ";";
    } else if (static_cast<unsigned char>(character) < ' ') {
      source_ += "&#xFFFD;";
    } else {
      source_ += character;
    }
  }
}

Markup::Attribute::Attribute(const char* name, const std::string& value)
    : source(std::string(" ") + name + "=\"" + Markup(value).source() + '"') {}

Markup::Attribute::Attribute(const char* name, double value)
    : Attribute(name, (std::ostringstream() << value).str()) {}

Markup element(const std::string& name, std::initializer_list<Markup::Attribute> attributes,
               const Markup& content) {
  Markup whole;
  whole.source_ = "<" + name;
  for (const Markup::Attribute& attribute : attributes) whole.source_ += attribute.source;
  whole.source_ += ">" + content.source_ + "</" + name + ">";
  return whole;
}

}  // namespace riffle::compare
