#include "equations/syntax.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace kinema::equations {
namespace {

struct Function {
  const char* name;
  Op op;
  int count;
  Term::Kind kind = Term::Kind::Operation;
  int axis = 0;
};

constexpr Function functions[] = {{"abs", Op::Abs, 1},
                                  {"sqrt", Op::Sqrt, 1},
                                  {"exp", Op::Exp, 1},
                                  {"ln", Op::Ln, 1},
                                  {"log", Op::Ln, 1},
                                  {"log10", Op::Log10, 1},
                                  {"sin", Op::Sin, 1},
                                  {"cos", Op::Cos, 1},
                                  {"tan", Op::Tan, 1},
                                  {"asin", Op::Asin, 1},
                                  {"acos", Op::Acos, 1},
                                  {"atan", Op::Atan, 1},
                                  {"atan2", Op::Atan2, 2},
                                  {"sinh", Op::Sinh, 1},
                                  {"cosh", Op::Cosh, 1},
                                  {"tanh", Op::Tanh, 1},
                                  {"floor", Op::Floor, 1},
                                  {"ceil", Op::Ceil, 1},
                                  {"min", Op::Min, 2},
                                  {"max", Op::Max, 2},
                                  {"if", Op::If, 3},
                                  {"clamp", Op::Min, 3, Term::Kind::Clamp},
                                  {"random", Op::Input, 0, Term::Kind::Random},
                                  {"laplacian", Op::Laplacian, 1},
                                  {"diffuse", Op::Diffuse, 2},
                                  {"ddx", Op::Derivative, 1, Term::Kind::Operation, 0},
                                  {"ddy", Op::Derivative, 1, Term::Kind::Operation, 1},
                                  {"ddz", Op::Derivative, 1, Term::Kind::Operation, 2}};

struct Infix {
  const char* symbol;
  int level;
  Op op;
  Term::Kind kind = Term::Kind::Operation;
};

constexpr int comparisonLevel = 0;
constexpr int unaryLevel = 3;
constexpr Infix infixes[] = {{"<", 0, Op::Less},
                             {"<=", 0, Op::LessOrEqual},
                             {">", 0, Op::Less, Term::Kind::Reversed},
                             {">=", 0, Op::LessOrEqual, Term::Kind::Reversed},
                             {"==", 0, Op::Equal},
                             {"!=", 0, Op::NotEqual},
                             {"+", 1, Op::Add},
                             {"-", 1, Op::Subtract},
                             {"*", 2, Op::Multiply},
                             {"/", 2, Op::Divide}};

Error decimalComma(const Position& where) {
  return errorAt(where, "this looks like a decimal comma. Write numbers with a point, as in 0.5.");
}

const Function& findFunction(const Token& name) {
  std::vector<std::string> names;
  for (const Function& function : functions) {
    if (name.text == function.name) return function;
    names.emplace_back(function.name);
  }
  throw errorAt(name.where, "'", name.text, "' is not a function. The nearest is '",
                nearestName(name.text, names), "'; to multiply, write * before the bracket.");
}

class Parser {
public:
  explicit Parser(std::string_view text) : tokens_(tokenize(text)) {}

  std::vector<Statement> parse() {
    std::vector<Statement> statements;
    for (; at_ < tokens_.size(); ++at_) {
      if (next().kind != Token::Kind::EndOfLine) statements.push_back(statement());
    }
    return statements;
  }

private:
  const Token& next() const { return tokens_[at_]; }
  bool sees(const char* symbol) const { return next().kind == Token::Kind::Symbol && next().text == symbol; }
  bool seesName() const { return next().kind == Token::Kind::Name || next().kind == Token::Kind::QuotedName; }

  bool accept(const char* symbol) {
    if (!sees(symbol)) return false;
    ++at_;
    return true;
  }

  [[noreturn]] void refuse(const char* expected) const {
    if (next().mayBeDecimalComma) throw decimalComma(next().where);
    const std::string found =
        next().kind == Token::Kind::EndOfLine ? "the line ends" : concat("found '", next().text, "'");
    throw errorAt(next().where, "expected ", expected, ", but ", found, ".");
  }

  Statement statement() {
    if (!seesName() || next().text.empty()) refuse("a statement such as k = 1, u' = -k*u or u(0) = 1");
    Statement result{Statement::Kind::Definition, tokens_[at_++], {}};
    if (accept("'")) {
      result.kind = Statement::Kind::Rate;
    } else if (accept("(")) {
      if (next().kind != Token::Kind::Number || next().number != 0) refuse("0, as in u(0) = 1");
      ++at_;
      if (!accept(")")) refuse("')'");
      result.kind = Statement::Kind::InitialValue;
    }
    if (!accept("=")) refuse("'=', as in k = 1, u' = -k*u or u(0) = 1");
    expression();
    if (next().kind != Token::Kind::EndOfLine) refuse("an operator, such as *, or the end of the line");
    result.terms = std::exchange(terms_, {});
    return result;
  }

  const Infix* infixAt(int level) const {
    for (const Infix& infix : infixes) {
      if (infix.level == level && sees(infix.symbol)) return &infix;
    }
    return nullptr;
  }

  void expression(int level = comparisonLevel) {
    if (level == unaryLevel) return unary();
    expression(level + 1);
    while (const Infix* infix = infixAt(level)) {
      const Token& symbol = tokens_[at_++];
      expression(level + 1);
      terms_.push_back({infix->kind, symbol, infix->op, 2});
      if (level == comparisonLevel && infixAt(level) != nullptr) {
        throw errorAt(next().where, "comparisons do not chain. Write (a < b)*(b < c).");
      }
    }
  }

  // Every way of nesting passes through here.
  void unary() {
    if (depth_++ > deepestNesting) {
      throw errorAt(next().where, "this is nested over ", deepestNesting,
                    " deep. Give some of its parts names, on lines of their own.");
    }
    const Token& sign = next();
    if (accept("-")) {
      unary();
      terms_.push_back({Term::Kind::Operation, sign, Op::Negate, 1});
    } else if (accept("+")) {
      unary();
    } else {
      power();
    }
    --depth_;
  }

  void power() {
    primary();
    const Token& symbol = next();
    if (!accept("^")) return;
    unary();
    Term& exponent = terms_.back();
    const double value = exponent.token.number;
    if (exponent.kind == Term::Kind::Number && (value == 2 || value == 3 || value == 4)) {
      exponent = {Term::Kind::WholePower, symbol, Op::Multiply, int(value)};
    } else {
      terms_.push_back({Term::Kind::Operation, symbol, Op::Power, 2});
    }
  }

  void primary() {
    if (next().kind == Token::Kind::Number) {
      terms_.push_back({Term::Kind::Number, tokens_[at_++]});
    } else if (seesName()) {
      const Token& name = tokens_[at_++];
      if (accept("(")) return call(name);
      terms_.push_back({Term::Kind::Name, name});
    } else if (accept("(")) {
      expression();
      if (!accept(")")) refuse("an operator or ')'");
    } else {
      refuse("a number, a name or '('");
    }
  }

  void call(const Token& name) {
    const Function& function = findFunction(name);
    std::optional<Position> suspect;
    int count = 0;
    if (!sees(")")) {
      do {
        expression();
        ++count;
        if (next().mayBeDecimalComma) suspect = next().where;
      } while (accept(","));
    }
    if (!accept(")")) refuse("an operator, ',' or ')'");
    if (count > function.count && suspect) throw decimalComma(*suspect);
    if (count != function.count) {
      throw errorAt(name.where, "'", name.text, "' takes ", function.count,
                    function.count == 1 ? " argument" : " arguments", ", but has ", count, ".");
    }
    terms_.push_back({function.kind, name, function.op, count, function.axis});
  }

  const std::vector<Token> tokens_;
  std::size_t at_ = 0;
  int depth_ = 0;
  std::vector<Term> terms_;
};

/// Levenshtein's distance, in which a change of letter case costs half an edit.
int editDistance(std::string_view from, std::string_view to) {
  std::vector<int> row(to.size() + 1);
  for (std::size_t j = 0; j < row.size(); ++j) row[j] = 2 * int(j);
  for (const char letter : from) {
    int diagonal = std::exchange(row[0], row[0] + 2);
    for (std::size_t j = 0; j < to.size(); ++j) {
      const int change = letter == to[j] ? 0 : (letter ^ to[j]) == ('a' ^ 'A') ? 1 : 2;
      diagonal = std::exchange(row[j + 1], std::min({diagonal + change, row[j] + 2, row[j + 1] + 2}));
    }
  }
  return row.back();
}

}  // namespace

std::vector<Statement> parseStatements(std::string_view text) {
  if (text.size() > longestText) {
    throw Error("Equations is ", text.size(), " bytes long, and the limit is 64 KiB. Shorten it.");
  }
  return Parser(text).parse();
}

std::string nearestName(const std::string& name, const std::vector<std::string>& candidates) {
  constexpr std::size_t comparedBytes = 64;  // the cost is quadratic
  std::string nearest;
  int least = std::numeric_limits<int>::max();
  for (const std::string& candidate : candidates) {
    const int distance = editDistance(name.substr(0, comparedBytes), candidate.substr(0, comparedBytes));
    if (distance >= least) continue;
    least = distance;
    nearest = candidate;
  }
  return nearest;
}

}  // namespace kinema::equations
