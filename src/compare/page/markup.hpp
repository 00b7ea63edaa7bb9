// HTML and SVG that is well formed by construction. A string is always text, never markup.
#pragma once

#include <initializer_list>
#include <string>

namespace riffle::compare {

class Markup {
 public:
  struct Attribute {
    Attribute(const char* name, const std::string& value);
    Attribute(const char* name, double value);
    std::string source;
  };

  Markup() = default;
  /// Any bytes. Control characters and what is not UTF-8 show as replacement characters.
  Markup(const std::string& text);
  Markup(const char* text) : Markup(std::string(text)) {}

  Markup& operator+=(const Markup& more) {
    source_ += more.source_;
    return *this;
  }
  friend Markup operator+(Markup first, const Markup& second) { return first += second; }

  [[nodiscard]] const std::string& source() const { return source_; }

  friend Markup element(const std::string& name, std::initializer_list<Attribute> attributes,
                        const Markup& content);

 private:
  std::string source_;
};

Markup element(const std::string& name, std::initializer_list<Markup::Attribute> attributes,
               const Markup& content = {});

}  // namespace riffle::compare
