#include "equations/tokens.h"

#include <algorithm>
#include <charconv>

namespace kinema::equations {
namespace {

struct Spelling {
  std::string_view typed;
  std::string_view meaning;  ///< empty for a space
};

// A spelling comes before any that it begins with.
constexpr Spelling spellings[] = {
    {"**", "^"},     {"<=", "<="},    {">=", ">="},     {"==", "=="},     {"!=", "!="},    {"+", "+"},
    {"-", "-"},      {"*", "*"},      {"/", "/"},       {"^", "^"},       {"<", "<"},      {">", ">"},
    {"=", "="},      {"(", "("},      {")", ")"},       {",", ","},       {"'", "'"},      {" ", ""},
    {"\t", ""},      {"\uFEFF", ""},  {"\u00A0", ""},   {"\u2009", ""},   {"\u202F", ""},  {"\u200B", ""},
    {"\u2212", "-"}, {"\u2013", "-"}, {"\u2032", "'"},  {"\u2019", "'"},  {"\u00B4", "'"}, {"\u00D7", "*"},
    {"\u00B7", "*"}, {"\u22C5", "*"}, {"\u2264", "<="}, {"\u2265", ">="}, {"\u2260", "!="}};

bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

bool continuesCharacter(char c) {
  return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U;
}

class Scanner {
public:
  explicit Scanner(std::string_view text) : text_(text) {
    if (startsWith("\uFEFF")) at_ = 3;
  }

  std::vector<Token> scan() {
    while (at_ < text_.size()) scanOne();
    tokens_.push_back({Token::Kind::EndOfLine, "", where_});
    return std::move(tokens_);
  }

private:
  char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  bool startsWith(std::string_view start) const { return text_.substr(at_, start.size()) == start; }
  std::size_t distanceTo(const char* stops, std::size_t from) const {
    return std::min(text_.find_first_of(stops, at_ + from), text_.size()) - at_;
  }

  void skip(std::size_t bytes) {
    for (; bytes > 0; --bytes) where_.column += continuesCharacter(text_[at_++]) ? 0 : 1;
  }

  Token& take(Token::Kind kind, std::string_view text, std::size_t bytes) {
    tokens_.push_back({kind, std::string(text), where_});
    skip(bytes);
    return tokens_.back();
  }

  /// The bytes of the Latin or Greek letter that stands here, or 0.
  std::size_t letterAt(std::size_t ahead) const {
    const char c = peek(ahead);
    if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_') return 1;
    return (c == '\xCE' || c == '\xCF') && continuesCharacter(peek(ahead + 1)) ? 2 : 0;
  }

  void scanOne() {
    if (peek() == '\n' || peek() == '\r') {
      take(Token::Kind::EndOfLine, "", startsWith("\r\n") ? 2 : 1);
      where_ = {where_.line + 1, 1};
    } else if (peek() == '#') {
      skip(distanceTo("\r\n", 0));
    } else if (peek() == '"') {
      const std::size_t end = distanceTo("\"\r\n", 1);
      if (peek(end) != '"') throw errorAt(where_, "this quote is never closed. End the name with another.");
      take(Token::Kind::QuotedName, text_.substr(at_ + 1, end - 1), end + 1);
    } else if (isDigit(peek()) || (peek() == '.' && isDigit(peek(1)))) {
      scanNumber();
    } else if (letterAt(0) > 0) {
      std::size_t end = 0;
      while (const std::size_t bytes = isDigit(peek(end)) ? 1 : letterAt(end)) end += bytes;
      take(Token::Kind::Name, text_.substr(at_, end), end);
    } else {
      scanSymbol();
    }
  }

  void scanNumber() {
    std::size_t end = 0;
    std::string plain;
    const auto takeDigits = [&] {
      while (isDigit(peek(end))) plain += peek(end++);
    };
    takeDigits();
    if (peek(end) == '.') plain += peek(end++);
    takeDigits();
    if (peek(end) == 'e' || peek(end) == 'E') {
      const bool hasWideMinus = text_.substr(at_ + end + 1, 3) == "\u2212";
      const bool isNegative = hasWideMinus || peek(end + 1) == '-';
      const std::size_t digits = end + (hasWideMinus ? 4 : isNegative || peek(end + 1) == '+' ? 2 : 1);
      if (isDigit(peek(digits))) {
        plain += isNegative ? "e-" : "e";
        end = digits;
        takeDigits();
      }
    }
    Token& token = take(Token::Kind::Number, plain, end);
    if (std::from_chars(plain.data(), plain.data() + plain.size(), token.number).ec != std::errc()) {
      throw errorAt(token.where, "this number is out of range. Keep it between 1e-308 and 1e308.");
    }
  }

  void scanSymbol() {
    for (const auto& [typed, meaning] : spellings) {
      if (!startsWith(typed)) continue;
      if (meaning.empty()) return skip(typed.size());
      const bool isAmongDigits = typed == "," && at_ > 0 && isDigit(text_[at_ - 1]) && isDigit(peek(1)) &&
                                 !tokens_.empty() && tokens_.back().kind == Token::Kind::Number;
      take(Token::Kind::Symbol, meaning, typed.size()).mayBeDecimalComma = isAmongDigits;
      return;
    }
    const std::string shown = peek() > ' ' && peek() < '\x7F' ? concat("'", peek(), "'") : "this character";
    throw errorAt(where_, shown, " has no meaning here. The operators are + - * / ^ < <= > >= == and !=.");
  }

  std::string_view text_;
  std::size_t at_ = 0;
  Position where_;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenize(std::string_view text) {
  return Scanner(text).scan();
}

}  // namespace kinema::equations
