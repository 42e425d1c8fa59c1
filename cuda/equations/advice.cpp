#include "equations/advice.h"

#include <algorithm>
#include <utility>

namespace kinema::equations {
namespace {

using Names = std::vector<std::string>;

/// Longer names are compared only this far, since the cost is quadratic.
constexpr std::size_t comparedBytes = 64;
constexpr std::string_view delta = "Δ";

constexpr const char* onDerivatives =
    "Write ddx(u) for ∂u/∂x, laplacian(u) for the sum of the second derivatives, and diffuse(c, u) for "
    "∇·(c∇u). A rate of change stands only on the left, as in u' = 1.";
constexpr const char* onAnd = "Write the word and, as in a < b and c < d.";
constexpr const char* onOr = "Write the word or, as in a < b or c < d.";
constexpr const char* onNot = "Write the word not, as in not a < b, with brackets round it in a product.";
constexpr const char* onChoices = "Write a choice as if(a < b, c, d).";
constexpr const char* onRemainders = "Write a remainder as mod(a, b).";
constexpr const char* onLines = "A statement takes one line; to shorten it, give its parts names.";
constexpr const char* onDigits = "Write a number in one piece, as in 1000.5; to multiply, write *.";

struct Hint {
  std::string_view typed;  ///< one or more spellings, with spaces between them
  const char* advice;
};

// The first match wins, so a spelling comes before any that is a prefix of it.
constexpr Hint characterHints[] = {
    {"& ∧", onAnd},
    {"|| ∨", onOr},
    {"|", "Write abs(a) for |a|. For \"or\", write a < b or c < d."},
    {"~=", "For \"not equal\", write !=."},
    {"~ ¬", onNot},
    {"!", "A comment starts with #. For \"not\", write not a < b."},
    {"%", "A comment starts with #. Write 5/100 for 5%, and a remainder as mod(a, b)."},
    {"//", "A comment starts with #. Write floor(a/b) to divide and round down."},
    {"/*", "A comment starts with #, and ends with its line."},
    {"? :", onChoices},
    {"[ ] { }", "Only round brackets group, as in exp(-(a + b)). A name that has others goes in quotes."},
    {"... … \\", "A statement takes one line of plain text, as in u' = laplacian(u) - a/b."},
    {".", "Write exp(a) for np.exp(a) and the like. A name that has a point goes in quotes."},
    {"°", "Angles are in radians: write 30*pi/180 for 30°. A temperature takes no unit."},
    {"½ ⅓ ⅔ ¼ ¾", "Write a fraction as (1/2)."},
    {"∞", "Write a large number, such as 1e30."},
    {"∛ ∜", "Write a root as a^(1/3)."},
    {"ẋ ẏ", "Write a rate of change as x' = 1."},
    {"⁺ ⁻ ⁽ ⁿ ⁱ ˣ ʸ ᵗ ᵀ", "Write a power with ^, as in u^n or u^(-1/2)."}};

constexpr Hint wordHints[] = {{"and AND", onAnd},
                              {"or OR", onOr},
                              {"not NOT", onNot},
                              {"if then else when where otherwise", onChoices},
                              {"mod", onRemainders}};

constexpr Hint nameHints[] = {
    {"e", "For Euler's number, write exp(1), and exp(a) for e^a."},
    {"M_PI", "For π, write pi."},
    {"time Time", "The time is t."},
    {"dx dy dz Δx Δy Δz", "The distance between samples is spacing, and a derivative is ddx(u)."},
    {"dt Δt", "The length of a step has no name: u' = 1 gives the change in a unit of time."},
    {"true false True False", "Write 1 for true and 0 for false."},
    {"inf Inf infinity", "Write a large number, such as 1e30."}};

/// Other languages' functions. Many are one letter from one of ours that means something else.
constexpr Hint callHints[] = {
    {"arcsin", "Write asin(a)."},
    {"arccos", "Write acos(a)."},
    {"arctan arctg", "Write atan(a)."},
    {"arctan2", "Write atan2(a, b)."},
    {"fabs", "Write abs(a)."},
    {"fmin minimum", "Write min(a, b)."},
    {"fmax maximum", "Write max(a, b)."},
    {"power powf", "Write pow(a, b)."},
    {"sqr square", "Write a^2 for a square, and sqrt(a) for a root."},
    {"cbrt", "Write a^(1/3), where a is not negative."},
    {"hypot", "Write sqrt(a^2 + b^2)."},
    {"exp2", "Write 2^a."},
    {"exp10", "Write 10^a."},
    {"expm1", "Write exp(a) - 1."},
    {"log1p", "Write ln(1 + a)."},
    {"log2", "Write ln(a)/ln(2)."},
    {"cot", "Write 1/tan(a)."},
    {"sec", "Write 1/cos(a)."},
    {"csc", "Write 1/sin(a)."},
    {"coth", "Write 1/tanh(a)."},
    {"sech", "Write 1/cosh(a)."},
    {"asinh arcsinh", "Write ln(a + sqrt(a^2 + 1))."},
    {"acosh arccosh", "Write ln(a + sqrt(a^2 - 1))."},
    {"atanh arctanh", "Write ln((1 + a)/(1 - a))/2."},
    {"round", "Write floor(a + 0.5)."},
    {"sgn", "Write sign(a)."},
    {"erfc", "Write 1 - erf(a)."},
    {"heaviside", "Write (a > 0)."},
    {"fmod rem", "Write mod(a, b), which has the sign of b."},
    {"average avg", "Write mean(a)."},
    {"sum integral", "Write total(a), which is the integral over the fluid."},
    {"randn normal", "Write noise() in a rate, and random() in an initial value."},
    {"bilaplacian biharmonic", "Write laplacian(laplacian(u))."},
    {"clip", "Write clamp(a, b, c)."},
    {"where ifelse iif", onChoices},
    {"and", onAnd},
    {"or", onOr},
    {"not", onNot},
    {"rand uniform", "Write random(), which is between 0 and 1."},
    {"lap laplace nabla2 Δ", "The name is 'laplacian', as in laplacian(u)."},
    {"d2_dx2 d2_dy2 d2_dz2", "Write ddx(ddx(u)), and the same with ddy and ddz."},
    {"gradient_squared", "Write ddx(u)^2 + ddy(u)^2 + ddz(u)^2."},
    {"d_dx d_dy d_dz grad gradient div divergence diff nabla dx dy dz dt ddt", onDerivatives}};

template <class Accept>
bool anyWord(std::string_view words, const Accept& accept) {
  for (std::size_t at = 0; at < words.size();) {
    const std::string_view word = words.substr(at, words.find(' ', at) - at);
    if (accept(word)) return true;
    at += word.size() + 1;
  }
  return false;
}

bool isOneOf(std::string_view name, std::string_view words) {
  return anyWord(words, [&](std::string_view word) { return word == name; });
}

template <class Hints>
std::string hintFor(std::string_view name, const Hints& hints) {
  for (const Hint& hint : hints) {
    if (isOneOf(name, hint.typed)) return hint.advice;
  }
  return "";
}

bool beginsWith(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

bool has(const Names& names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

bool isDigits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string lowered(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
  return text;
}

/// Levenshtein distance, with a swap of two adjacent letters counted as one edit.
int editDistance(std::string_view from, std::string_view to) {
  std::vector<std::vector<int>> rows(from.size() + 1, std::vector<int>(to.size() + 1));
  for (std::size_t i = 0; i <= from.size(); ++i) {
    for (std::size_t j = 0; j <= to.size(); ++j) {
      int& edits = rows[i][j] = int(i + j);
      if (i == 0 || j == 0) continue;
      edits = std::min(
          {rows[i - 1][j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1), rows[i - 1][j] + 1, rows[i][j - 1] + 1});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
        edits = std::min(edits, rows[i - 2][j - 2] + 1);
    }
  }
  return rows.back().back();
}

Names usersNames(const Vocabulary& known) {
  Names names = known.declared;
  names.insert(names.end(), known.arrays.begin(), known.arrays.end());
  return names;
}

Names valueNames(const Vocabulary& known) {
  Names names = usersNames(known);
  names.insert(names.end(), {"x", "y", "z", "t", "pi", "π", "spacing"});
  return names;
}

/// Names that were run together, with the operators put in: "D*laplacian(u)" for "DΔu". Else empty.
std::string asProduct(const std::string& name, const Vocabulary& known) {
  if (name.size() > comparedBytes) return "";
  const Names values = valueNames(known);
  const std::string text = withoutLookAlikes(name);
  std::string product;
  for (std::string_view rest = text; !rest.empty();) {
    const bool isLaplacian = beginsWith(rest, delta);
    if (isLaplacian) rest.remove_prefix(delta.size());
    std::string factor;
    for (const std::string& value : values) {
      if (value.size() > factor.size() && beginsWith(rest, value) && isPlainName(value)) factor = value;
    }
    if (factor.empty() || (isLaplacian && !has(usersNames(known), factor))) return "";
    product += concat(product.empty() ? "" : "*", isLaplacian ? "laplacian(" + factor + ")" : factor);
    rest.remove_prefix(factor.size());
  }
  return product;
}

/// Advice if `word` is the first word of a name that needs quotes. Else empty.
std::string adviceOnQuotes(const std::string& word, const Vocabulary& known) {
  for (const std::string& name : usersNames(known)) {
    const bool goesOn = beginsWith(name, word) && !isPlainName(name);
    if (goesOn && !isPlainName(name.substr(0, word.size() + 1)))
      return concat("For '", name, "', write ", spelled(name), ", with the quotes.");
  }
  return "";
}

/// Whether `name` looks like a derivative of a known name, such as du, d2u, u_x or u_xx.
bool namesADerivative(const std::string& name, const Vocabulary& known) {
  const Names names = usersNames(known);
  const auto isAround = [&](std::string_view before, std::string_view after) {
    const std::size_t length = name.size() - std::min(name.size(), before.size() + after.size());
    return length > 0 && beginsWith(name, before) && name.substr(before.size() + length) == after &&
           has(names, name.substr(before.size(), length));
  };
  return isAround("d", "") || isAround("d2", "") ||
         anyWord("dx dy dz dt", [&](std::string_view after) { return isAround("d", after); }) ||
         anyWord("_x _y _z _t _xx _yy _zz", [&](std::string_view after) { return isAround("", after); });
}

std::string adviceOnBareFunction(const std::string& name) {
  return concat("'", name,
                "' is a function, so brackets follow it at once, as in sin(a), sin(a)^2 and asin(a).");
}

bool isName(const Token& token) {
  return token.kind == Token::Kind::Name || token.kind == Token::Kind::QuotedName;
}

std::string asTyped(const Token& token) {
  return token.kind == Token::Kind::QuotedName ? '"' + token.text + '"' : token.text;
}

/// Whether `accept` takes a token from `token` to the end of its statement.
template <class Accept>
bool anyAhead(const Token* token, const Accept& accept) {
  for (; token->kind != Token::Kind::EndOfLine; ++token) {
    if (accept(token)) return true;
  }
  return false;
}

/// Advice if other programs would read `found` as part of the number before it, as in 1_000 or 1d5. Else
/// empty.
std::string adviceOnNumber(const Token* found) {
  const std::string& text = found->text;
  const Token& number = found[-1];
  if (found->kind == Token::Kind::Number || found->is("'") || (text[0] == '_' && isDigits(text.substr(1))))
    return onDigits;
  if (found->kind != Token::Kind::Name) return "";
  if (text == "x10" || (text == "x" && found[1].kind == Token::Kind::Number))
    return "For times, write *, as in 1.5*10^3.";
  if (text[0] != 'd' && text[0] != 'D') return "";
  const bool hasSign = text.size() == 1 && (found[1].is("-") || found[1].is("+")) && isDigits(found[2].text);
  if (!hasSign && !isDigits(text.substr(1))) return "";
  const std::string exponent = hasSign ? found[1].text + found[2].text : text.substr(1);
  return concat("For a power of ten, write ", number.text, "e", exponent, "; to multiply, write ",
                number.text, "*", text, ".");
}

/// Advice for two values with no operator between them. `found` begins the second.
std::string adviceOnProduct(const Token* found, const Vocabulary& known) {
  const Token* last = found - 1;
  // If `last` is an exponent, the token that it raises; otherwise `last` itself.
  const Token* base = last[-1].is("^") ? last - 2 : last[-1].is("-") && last[-2].is("^") ? last - 3 : last;
  const Names values = valueNames(known);
  const auto isStrange = [&](const Token& token) {
    return token.kind == Token::Kind::Name && !has(values, token.text);
  };
  const auto dividesByDifferential = [&](const Token* token) {
    return token->is("/") && isStrange(token[1]) && isOneOf(token[1].text, "dx dy dz dt dx2 dy2 dz2");
  };
  if (anyAhead(base - 1, dividesByDifferential)) return onDerivatives;
  for (const Token* word : {found, last}) {
    const bool isCall = word->text == "if" && word[1].is("(");
    if (std::string hint = hintFor(word->text, wordHints); !hint.empty() && isStrange(*word) && !isCall)
      return hint;
  }
  if (isStrange(*base)) {
    if (has(known.functions, base->text)) return adviceOnBareFunction(base->text);
    if (withoutLookAlikes(base->text) == delta) return "Write laplacian(u).";
  }
  if (std::string hint = adviceOnQuotes(last->text, known); !hint.empty() && isName(*last)) return hint;

  const auto written = [&](const Token& token) {
    const std::string product = isStrange(token) ? asProduct(token.text, known) : "";
    return !product.empty() ? product : token.is(")") || token.is("(") ? "(...)" : asTyped(token);
  };
  std::string left;
  for (const Token* token = base; token != found; ++token) left += written(*token);
  const bool isCall = has(known.functions, found->text) && found[1].is("(");
  const std::string right = found->is("∇")   ? "laplacian(...)"
                            : found->is("√") ? "sqrt(...)"
                                             : written(*found) + (isCall ? "(...)" : "");
  if (last->kind == Token::Kind::Number && isStrange(*found) && !isCall && right == found->text)
    return concat("A number takes no unit, and a remark starts with #. To multiply, write ", left, "*", right,
                  ".");
  const bool mayBind = base[-1].is("/") || (base != last && !last->isRaised);
  return concat("To multiply, write ", left, "*", right,
                mayBind ? ", with brackets round a whole divisor or exponent." : ".");
}

}  // namespace

std::string spelled(const std::string& name) {
  return isPlainName(name) ? name : '"' + name + '"';
}

std::string nearestName(const std::string& name, const Names& candidates) {
  const auto compared = [](const std::string& text) {
    return lowered(withoutLookAlikes(text.substr(0, comparedBytes)));
  };
  const std::string wanted = compared(name);
  // Any short name is one edit from many others.
  const std::size_t letters = countCharacters(wanted);
  int least = letters < 3 ? 1 : letters < 8 ? 2 : 3;
  std::string nearest;
  for (const std::string& candidate : candidates) {
    const int distance = editDistance(wanted, compared(candidate));
    if (distance >= least || (distance > 0 && countCharacters(candidate) < 3)) continue;
    least = distance;
    nearest = candidate;
  }
  return nearest;
}

std::string adviceOnCharacter(std::string_view text) {
  for (const Hint& hint : characterHints) {
    if (anyWord(hint.typed, [&](std::string_view start) { return beginsWith(text, start); }))
      return hint.advice;
  }
  return "";
}

std::string adviceOnName(const Token& token, const Vocabulary& known) {
  const std::string& name = token.text;
  if (name.empty()) return "Write a name between the quotes.";
  const std::string define = concat("define it, as in ", asTyped(token), " = 1.");
  Names candidates = usersNames(known);
  if (token.kind == Token::Kind::Name) {
    if (has(known.functions, name)) return adviceOnBareFunction(name);
    for (const std::string& hint : {adviceOnQuotes(name, known), hintFor(name, wordHints),
                                    hintFor(withoutLookAlikes(name), nameHints)}) {
      if (!hint.empty()) return concat(hint, " Otherwise ", define);
    }
    // t is left out, or it would be suggested for T, which is usually a temperature.
    candidates.insert(candidates.end(), {"x", "y", "z", "pi", "spacing"});
  }
  const std::string product = token.kind == Token::Kind::Name ? asProduct(name, known) : "";
  const std::string nearest = nearestName(name, candidates);
  std::string advice;
  if (!nearest.empty()) {
    advice = concat("The nearest name is '", spelled(nearest), "'. ");
  } else if (token.kind == Token::Kind::Name && namesADerivative(name, known)) {
    advice = concat(onDerivatives, " ");
  }
  if (!product.empty()) advice += concat("If it stands for ", product, ", write that. ");
  return advice.empty() ? concat("Add an input array of that name, or ", define)
                        : advice + "Otherwise " + define;
}

std::string adviceOnCall(const Token* name, const Vocabulary& known) {
  const std::string& text = name->text;
  const Names values = valueNames(known);
  if (std::string hint = adviceOnQuotes(text, known); !hint.empty() && !has(values, text)) return hint;
  if (has(values, text)) {
    const Token* argument = name + 2;
    const auto isPlace = [](const Token& token) { return isOneOf(token.text, "x y z t 0"); };
    while (isPlace(*argument) && argument[1].is(",")) argument += 2;
    const std::string product = concat("multiply, write ", asTyped(*name), "*(...).");
    if (!isPlace(*argument) || !argument[1].is(")")) return "To " + product;
    return concat("Write ", asTyped(*name), " alone for its value here and now; to ", product);
  }
  for (const std::string& spelling : {withoutLookAlikes(text), lowered(text)}) {
    if (std::string hint = hintFor(spelling, callHints); !hint.empty()) return hint;
  }
  // Suggest only for a change of case or a typo in a long name: sinc is no typo of sin, nor bilaplacian of
  // laplacian.
  const std::string nearest = nearestName(text, known.functions);
  const bool isSlip = nearest.size() > 5 && nearest[0] == lowered(text)[0];
  if (isSlip || (!nearest.empty() && nearest == lowered(text)))
    return concat("The nearest is '", nearest, "'.");
  std::string advice;
  if (const std::string product = asProduct(text, known); !product.empty())
    advice = concat("To multiply, write ", product, "*(...). ");
  advice += "The functions are";
  for (const std::string& function : known.functions) advice += " " + function;
  return advice + ".";
}

std::string adviceOnMissingValue(const Token& found) {
  if (found.is("∂") || found.is("∇")) return onDerivatives;
  if (found.is("'")) return "A name goes in double quotes, as in \"soil depth\".";
  if (found.is("=")) return "The comparisons are < <= > >= == and !=.";
  return found.kind == Token::Kind::EndOfLine && found.text.empty() ? onLines : "";
}

std::string adviceOnMissingOperator(const Token* found, const Vocabulary& known) {
  if (found->kind == Token::Kind::EndOfLine)
    return found->text.empty() ? "Close each bracket on the line that opens it."
                               : "Commas part a function's arguments.";
  if (found->is("∂") || (found->is("∇") && !found[1].is("^"))) return onDerivatives;
  if (found->is("=")) return "To compare, write ==, <= or >=. A statement gives one name its value.";
  if (found->is(")")) return "Remove it, or add its '('.";
  if (anyAhead(found, [](const Token* token) { return token->is("="); }) && !found->is("(") &&
      !found->is("'"))
    return "Start each statement on a new line, or after a semicolon.";
  if (found[-1].kind == Token::Kind::Number && !found->text.empty()) {
    if (std::string advice = adviceOnNumber(found); !advice.empty()) return advice;
  }
  if (found->is("'")) return "To use a rate, give it a name: r = -k*u, then u' = r and v' = -r.";
  const bool beginsValue = found->kind != Token::Kind::Symbol || isOneOf(found->text, "( √ ∇");
  return beginsValue ? adviceOnProduct(found, known) : "";
}

std::string adviceOnDecimalComma(const Token* comma) {
  const std::string &whole = comma[-1].text, &rest = comma[1].text;
  if (!isDigits(whole) || rest.find('.') != std::string::npos || comma[2].mayBeDecimalMark)
    return "Write a number with no commas and one point at most, as in 1000.5.";
  const bool mayMarkThousands = comma[-1].number != 0 && rest.size() == 3 && isDigits(rest);
  return concat("Write ", whole, ".", rest,
                mayMarkThousands ? ", or " + whole + rest + " if it marks thousands." : ".");
}

}  // namespace kinema::equations
