#include "equations/tokens.h"

#include <algorithm>
#include <charconv>
#include <iomanip>

#include "equations/advice.h"

namespace kinema::equations {
namespace {

struct Spelling {
  std::string_view typed;
  std::string_view meaning;  ///< empty for a space
};

// The first match wins, so a spelling comes before any that is a prefix of it.
// clang-format off
constexpr Spelling spellings[] = {
    {"**", "^"}, {"<=", "<="}, {">=", ">="}, {"==", "=="}, {"!=", "!="}, {"<>", "!="}, {":=", "="},
    {".*", "*"}, {"./", "/"}, {".^", "^"},
    {"+", "+"}, {"-", "-"}, {"*", "*"}, {"/", "/"}, {"^", "^"}, {"<", "<"}, {">", ">"}, {"=", "="},
    {"(", "("}, {")", ")"}, {",", ","}, {"'", "'"}, {"√", "√"}, {"∂", "∂"}, {"∇", "∇"},
    {"×", "*"}, {"\u00B7", "*"}, {"\u22C5", "*"}, {"\u2219", "*"}, {"\u2217", "*"},
    {"÷", "/"}, {"\u2215", "/"}, {"\u2044", "/"}, {"\u02C6", "^"},
    {"≤", "<="}, {"⩽", "<="}, {"≥", ">="}, {"⩾", ">="}, {"≠", "!="}, {"≔", "="},
    // Dashes.
    {"\u2212", "-"}, {"\u2010", "-"}, {"\u2011", "-"}, {"\u2012", "-"}, {"\u2013", "-"}, {"\u2014", "-"},
    // Primes, single quotes, accents, and Newton's dot.
    {"\u2032", "'"}, {"\u2018", "'"}, {"\u2019", "'"}, {"\u02B9", "'"}, {"\u02BC", "'"}, {"\u00B4", "'"},
    {"`", "'"}, {"\u0307", "'"}, {"\u2033", "''"},
    // Spaces, some of no width.
    {" ", ""}, {"\t", ""}, {"\uFEFF", ""}, {"\u00A0", ""}, {"\u2002", ""}, {"\u2003", ""}, {"\u2005", ""},
    {"\u2009", ""}, {"\u200A", ""}, {"\u200B", ""}, {"\u202F", ""}, {"\u205F", ""}, {"\u2060", ""},
    {"\u2061", ""}, {"\u3000", ""}};

constexpr Spelling superscripts[] = {
    {"⁰", "0"}, {"¹", "1"}, {"²", "2"}, {"³", "3"}, {"⁴", "4"}, {"⁵", "5"}, {"⁶", "6"}, {"⁷", "7"}, {"⁸", "8"},
    {"⁹", "9"}};
// clang-format on

constexpr Spelling superscriptSigns[] = {{"⁻", "-"}, {"⁺", "+"}};
constexpr Spelling quotes[] = {{"\"", "\""}, {"“", "\""}, {"”", "\""}, {"„", "\""}, {"«", "\""}, {"»", "\""}};
/// Other languages' comment signs. They begin a comment only at the start of a statement, where they can mean
/// nothing else.
constexpr Spelling commentSigns[] = {{"//", "#"}, {"%", "#"}, {"!", "#"}};
/// The signs for micro, increment, ohm and angstrom.
constexpr Spelling lookAlikes[] = {
    {"\u00B5", "μ"}, {"\u2206", "Δ"}, {"\u2126", "\u03A9"}, {"\u212B", "\u00C5"}};

/// The spelling that begins `text`, or null.
template <std::size_t Count>
const Spelling* findSpelling(const Spelling (&table)[Count], std::string_view text) {
  for (const Spelling& spelling : table) {
    if (text.substr(0, spelling.typed.size()) == spelling.typed) return &spelling;
  }
  return nullptr;
}

bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

bool continuesCharacter(char c) {
  return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U;
}

struct Character {
  char32_t code = 0;
  std::size_t bytes = 0;  ///< 0 if it is not UTF-8
};

Character firstCharacter(std::string_view text) {
  if (text.empty()) return {};
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const std::size_t bytes = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < bytes) return {};
  char32_t code = lead & (0x7FU >> bytes);
  for (const char c : text.substr(1, bytes - 1)) {
    if (!continuesCharacter(c)) return {};
    code = code << 6U | (static_cast<unsigned char>(c) & 0x3FU);
  }
  constexpr char32_t least[] = {0x80, 0x800, 0x10000};
  const bool isValid = code >= least[bytes - 2] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
  return isValid ? Character{code, bytes} : Character{};
}

/// The bytes of the name that begins `text`: Latin or Greek letters, then also digits, subscripts and
/// accents.
std::size_t nameLength(std::string_view text) {
  for (std::size_t end = 0;;) {
    const auto [code, bytes] = firstCharacter(text.substr(end));
    const auto within = [c = code](char32_t first, char32_t last) { return c >= first && c <= last; };
    const bool isLetter = within('a', 'z') || within('A', 'Z') || code == '_' || within(0x380, 0x3FF) ||
                          (within(0xC0, 0x24F) && code != U'×' && code != U'÷') ||
                          findSpelling(lookAlikes, text.substr(end)) != nullptr;
    const bool mayFollow = within('0', '9') || within(U'₀', U'₉') || within(U'ₐ', U'ₜ') ||
                           (within(0x300, 0x36F) && code != 0x307);
    if (!isLetter && !(mayFollow && end > 0)) return end;
    end += bytes;
  }
}

class Scanner {
public:
  Scanner(std::string_view text, const char* property) : text_(text), where_{1, 1, property} {
    if (startsWith("\uFEFF")) at_ = 3;
  }

  std::vector<Token> scan() {
    while (at_ < text_.size()) scanOne();
    tokens_.push_back({Token::Kind::EndOfLine, "", where_});
    return std::move(tokens_);
  }

private:
  char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  std::string_view rest(std::size_t ahead = 0) const {
    return text_.substr(std::min(at_ + ahead, text_.size()));
  }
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

  bool beginsStatement() const { return tokens_.empty() || tokens_.back().kind == Token::Kind::EndOfLine; }

  void scanOne() {
    if (peek() == '\n' || peek() == '\r') {
      take(Token::Kind::EndOfLine, "", startsWith("\r\n") ? 2 : 1);
      where_ = {where_.line + 1, 1, where_.property};
    } else if (peek() == ';') {
      take(Token::Kind::EndOfLine, ";", 1);
    } else if (peek() == '#' || (beginsStatement() && findSpelling(commentSigns, rest()) != nullptr)) {
      skip(distanceTo("\r\n", 0));
    } else if (const Spelling* quote = findSpelling(quotes, rest())) {
      scanQuotedName(quote->typed.size());
    } else if (isDigit(peek()) || (peek() == '.' && isDigit(peek(1)))) {
      scanNumber();
    } else if (const std::size_t length = nameLength(rest())) {
      take(Token::Kind::Name, text_.substr(at_, length), length);
    } else if (!scanSuperscript()) {
      scanSymbol();
    }
  }

  void scanQuotedName(std::size_t opening) {
    const std::size_t lineEnd = distanceTo("\r\n", 0);
    // Between straight quotes, a curly one is part of the name.
    const bool isStraight = peek() == '"' && distanceTo("\"", 1) < lineEnd;
    for (std::size_t end = opening; end < lineEnd; ++end) {
      const Spelling* closing = findSpelling(quotes, rest(end));
      if (closing == nullptr || (isStraight && peek(end) != '"')) continue;
      take(Token::Kind::QuotedName, text_.substr(at_ + opening, end - opening), end + closing->typed.size());
      return;
    }
    const bool isDoublePrime = !tokens_.empty() && tokens_.back().kind == Token::Kind::Name &&
                               (tokens_.size() == 1 || tokens_.end()[-2].kind == Token::Kind::EndOfLine);
    if (isDoublePrime) {
      take(Token::Kind::Symbol, "''", opening);
      return;
    }
    throw errorAt(where_, "this quote is never closed. Put one at each end of the name.");
  }

  bool scanSuperscript() {
    const Spelling* sign = findSpelling(superscriptSigns, rest());
    std::size_t end = sign != nullptr ? sign->typed.size() : 0;
    std::string digits;
    for (; const Spelling* digit = findSpelling(superscripts, rest(end)); end += digit->typed.size())
      digits += digit->meaning;
    if (digits.empty()) return false;
    take(Token::Kind::Symbol, "^", 0).isRaised = true;
    if (sign != nullptr && sign->meaning == "-") take(Token::Kind::Symbol, "-", 0).isRaised = true;
    takeNumber(digits, end).isRaised = true;
    return true;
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
      const Spelling* sign = findSpelling(spellings, rest(end + 1));
      const bool isNegative = sign != nullptr && sign->meaning == "-";
      const std::size_t digits = end + 1 + (isNegative || peek(end + 1) == '+' ? sign->typed.size() : 0);
      if (isDigit(peek(digits))) {
        plain += isNegative ? "e-" : "e";
        end = digits;
        takeDigits();
      }
    }
    takeNumber(plain, end);
  }

  Token& takeNumber(const std::string& plain, std::size_t bytes) {
    Token& token = take(Token::Kind::Number, plain, bytes);
    if (std::from_chars(plain.data(), plain.data() + plain.size(), token.number).ec != std::errc()) {
      throw errorAt(token.where, "this number is out of range. Keep it between 1e-308 and 1e308.");
    }
    return token;
  }

  void scanSymbol() {
    const Spelling* spelling = findSpelling(spellings, rest());
    if (startsWith("//") || startsWith("/*")) refuse(concat("'", rest().substr(0, 2), "'"));
    if (spelling == nullptr) refuse(describeCharacter());
    const auto [typed, meaning] = *spelling;
    if (meaning.empty()) return skip(typed.size());
    const bool isMark = typed == "," || typed == "\u00B7" || typed == "\u22C5" || typed == "\u2219";
    const bool isAmongDigits = at_ > 0 && isDigit(text_[at_ - 1]) && isDigit(peek(typed.size())) &&
                               tokens_.back().kind == Token::Kind::Number;
    take(Token::Kind::Symbol, meaning, typed.size()).mayBeDecimalMark = isMark && isAmongDigits;
  }

  /// Includes the code point, since the character may be invisible or look like another.
  std::string describeCharacter() const {
    const auto [code, bytes] = firstCharacter(rest());
    if (bytes == 0) return "this character, which is not in UTF-8,";
    const std::string number =
        concat("U+", std::hex, std::uppercase, std::setfill('0'), std::setw(4), unsigned(code));
    if (code < ' ' || (code >= 0x7F && code < 0xA0)) return "the character " + number;
    return concat("'", rest().substr(0, bytes), bytes == 1 ? "'" : "' (" + number + ")");
  }

  [[noreturn]] void refuse(const std::string& what) const {
    const std::string advice = adviceOnCharacter(rest());
    throw errorAt(where_, what, " has no meaning here. ",
                  !advice.empty() ? advice
                                  : "Type names in Latin or Greek letters, digits and _. The operators are + "
                                    "- * / ^ < <= > >= == and !=.");
  }

  std::string_view text_;
  std::size_t at_ = 0;
  Position where_;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenize(std::string_view text, const char* property) {
  return Scanner(text, property).scan();
}

bool isPlainName(std::string_view name) {
  return !name.empty() && nameLength(name) == name.size();
}

std::string withoutLookAlikes(std::string name) {
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (const Spelling* sign = findSpelling(lookAlikes, std::string_view(name).substr(at)))
      name.replace(at, sign->typed.size(), sign->meaning);
  }
  return name;
}

std::size_t countCharacters(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), continuesCharacter);
}

}  // namespace kinema::equations
