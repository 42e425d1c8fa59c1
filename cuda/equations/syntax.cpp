#include "equations/syntax.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "equations/advice.h"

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
                                  {"pow", Op::Power, 2},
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
                                  {"erf", Op::Erf, 1},
                                  {"floor", Op::Floor, 1},
                                  {"ceil", Op::Ceil, 1},
                                  {"sign", Op::Subtract, 1, Term::Kind::Sign},
                                  {"mod", Op::Subtract, 2, Term::Kind::Remainder},
                                  {"min", Op::Min, 2},
                                  {"max", Op::Max, 2},
                                  {"if", Op::If, 3},
                                  {"clamp", Op::Min, 3, Term::Kind::Clamp},
                                  {"random", Op::Input, 0, Term::Kind::Random},
                                  {"noise", Op::Input, 0, Term::Kind::Noise},
                                  {"mean", Op::Mean, 1},
                                  {"total", Op::Total, 1},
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

constexpr const char* onRates =
    "Only a field's first derivative in time stands on the left, as u' or du/dt. For a second, write u' = v "
    "and v' = -u.";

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

/// The right way to call a function that was given `count` arguments.
std::string adviceOnCount(const Function& function, int count) {
  const std::string name = function.name;
  if (count > 2 && (name == "min" || name == "max"))
    return concat("Nest them: ", name, "(a, ", name, "(b, c)).");
  if (count == 2 && function.op == Op::Ln) return "Write ln(a), or ln(a)/ln(b) for the base b.";
  if (count == 2 && function.op == Op::Atan) return "Write atan(a), or atan2(y, x).";
  if (function.kind == Term::Kind::Noise) return "Write noise(), or 0.1*noise() for a strength of 0.1.";
  if (function.op == Op::Mean)
    return "Write mean(a) for the mean over the fluid, and (a + b)/2 for that of two values.";
  if (function.count == 0) return "Write random(), or a + (b - a)*random() for a value between a and b.";
  return concat("Write ", name, "(", std::string_view("a, b, c").substr(0, 3 * function.count - 2), ").");
}

const char* propertyOf(Dialect dialect) {
  if (dialect == Dialect::Potential) return "ExternalPotential";
  return dialect == Dialect::Equations ? "Equations" : "Conditions";
}

class Parser {
public:
  Parser(std::string_view text, const std::vector<std::string>& arrays, Dialect dialect)
      : tokens_(tokenize(text, propertyOf(dialect))),
        arrays_(arrays),
        inConditions_(dialect == Dialect::Conditions),
        inPotential_(dialect == Dialect::Potential) {}

  Syntax parse() {
    std::vector<Statement> statements;
    for (; at_ < tokens_.size(); ++at_) {
      if (next().kind != Token::Kind::EndOfLine) statements.push_back(statement());
    }
    return {std::move(statements), warning_};
  }

private:
  const Token& next() const { return tokens_[at_]; }
  bool sees(const char* symbol) const { return next().is(symbol); }
  bool seesName() const { return next().kind == Token::Kind::Name || next().kind == Token::Kind::QuotedName; }

  bool accept(const char* symbol) {
    if (!sees(symbol)) return false;
    ++at_;
    return true;
  }

  bool acceptWord(const char* word) {
    if (next().kind != Token::Kind::Name || next().text != word) return false;
    ++at_;
    return true;
  }

  [[noreturn]] void refuse(const char* expected, const std::string& advice = "") const {
    const bool lineEnds = next().kind == Token::Kind::EndOfLine && next().text.empty();
    throw errorAt(next().where, "expected ", expected, ", but ",
                  lineEnds ? "the line ends" : concat("found '", next().text, "'"), ".",
                  advice.empty() ? "" : " ", advice);
  }

  [[noreturn]] void refuseAfterValue(const char* expected) {
    if (next().mayBeDecimalMark)
      throw errorAt(next().where, "this looks like a decimal comma. ", adviceOnDecimalComma(&next()));
    const Vocabulary known = vocabulary();
    refuse(expected, adviceOnMissingOperator(&next(), known));
  }

  /// The known names, for advice. Reads the left side of every statement, and skips those that do not parse.
  Vocabulary vocabulary() {
    Vocabulary known{{}, arrays_, functionNames()};
    const std::size_t resume = at_;
    for (std::size_t start = 0; start < tokens_.size(); ++start) {
      if (start > 0 && tokens_[start - 1].kind != Token::Kind::EndOfLine) continue;
      at_ = start;
      try {
        if (next().kind != Token::Kind::EndOfLine) known.declared.push_back(leftSide().name.text);
      } catch (const Error&) {
        continue;  // the earlier mistake is the one to report
      }
    }
    at_ = resume;
    return known;
  }

  Statement statement() {
    Statement result = leftSide();
    value();
    result.terms = std::exchange(terms_, {});
    if (inConditions_) place(result);
    if (next().kind == Token::Kind::EndOfLine) return result;
    if (result.extent != Extent::Everywhere && sees("="))
      refuse("an operator or the end of the line", "Compare with ==, as in y == 0.");
    if (result.extent != Extent::Everywhere && sees(","))
      refuse("an operator or the end of the line", "Join places with or, as in XMin or XMax.");
    refuseAfterValue("an operator or the end of the line");
  }

  /// Parses what follows the value of a condition.
  void place(Statement& result) {
    using Kind = Statement::Kind;
    const Position word = next().where;
    result.extent = acceptWord("on")   ? Extent::On
                    : acceptWord("in") ? Extent::In
                    : acceptWord("at") ? Extent::At
                                       : Extent::Everywhere;
    if (result.extent == Extent::Everywhere && next().kind != Token::Kind::EndOfLine)
      refuseAfterValue("an operator, on, in, at or the end of the line");
    if (result.kind == Kind::Definition && result.extent != Extent::Everywhere) result.kind = Kind::HeldValue;
    const std::string field = spelled(result.name.text);
    if (result.kind == Kind::InitialValue && result.extent != Extent::Everywhere)
      throw errorAt(word, "an initial value takes no place. Write ", field, "(0) = if(x < 1, 100, 20).");
    if (result.kind == Kind::Flux && result.extent != Extent::On)
      throw errorAt(word, "a flux needs a part of the boundary. Write flux(", field, ") = 5 on XMin.");
    if (result.kind == Kind::Source && result.extent == Extent::On)
      throw errorAt(word, "a source takes in or at. For the boundary, write flux(", field, ") = 5 on XMin.");
    if (result.kind == Kind::HeldValue && result.extent == Extent::At)
      throw errorAt(word, "only a source takes at. Hold a value in a region: ", field,
                    " = 1 in x^2 + y^2 < 0.01.");
    if (result.extent == Extent::Everywhere) return;

    result.placeBegins = next().where;
    const bool isPoint = result.extent == Extent::At;
    if (isPoint && !accept("(")) refuse("a point such as (1, 2, 0.5)");
    do {
      value();
      result.place.push_back(std::exchange(terms_, {}));
    } while (isPoint && result.place.size() < 3 && accept(","));
    if (isPoint && !accept(")")) refuse("')' after the point's x, y and z");
  }

  /// Parses `flux(T) =` or `source(T) =`, if that comes next.
  std::optional<Statement> termOfField() {
    const std::size_t start = at_;
    const bool isFlux = acceptWord("flux");
    if ((isFlux || acceptWord("source")) && sees("(") && tokens_[at_ + 1].kind != Token::Kind::Number) {
      const std::optional<Token> field = operand();
      if (!field) refuse("one field's name in the brackets, as in flux(T)");
      if (!accept("=")) refuse("'=', as in flux(T) = 5 on XMin");
      return Statement{isFlux ? Statement::Kind::Flux : Statement::Kind::Source, *field, {}};
    }
    at_ = start;
    return std::nullopt;
  }

  /// Parses `output(name) =`, if that comes next. `output(0) =` starts a field of that name.
  std::optional<Statement> output() {
    const std::size_t start = at_;
    if (acceptWord("output") && sees("(") && tokens_[at_ + 1].kind != Token::Kind::Number) {
      if (inConditions_)
        throw errorAt(tokens_[start].where, "an output belongs in Reaction Diffusion's Equations.");
      const std::optional<Token> name = operand();
      if (!name) refuse("one name in the brackets, as in output(sum) = u + v");
      if (!accept("=")) refuse("'=', as in output(sum) = u + v");
      return Statement{Statement::Kind::Output, *name, {}};
    }
    at_ = start;
    return std::nullopt;
  }

  Statement definition() {
    if (!seesName() || next().text.empty()) refuse("a definition such as r = sqrt(x^2 + y^2) or phi = -1/r");
    const Token& name = tokens_[at_++];
    if (!accept("=")) {
      refuse("'=', as in phi = x^2/2",
             sees("(") ? "Names take no arguments." : "A potential has only definitions.");
    }
    return {Statement::Kind::Definition, name, {}};
  }

  /// Parses a statement up to and including its '='.
  Statement leftSide() {
    if (inPotential_) return definition();
    if (std::optional<Statement> term = inConditions_ ? termOfField() : std::nullopt) return *std::move(term);
    if (std::optional<Statement> given = output()) return *std::move(given);
    const std::size_t start = at_;
    if (const std::optional<Token> field = leibnizRate(); field && accept("="))
      return {Statement::Kind::Rate, *field, {}};
    at_ = start;
    if (inConditions_ && (!seesName() || next().text.empty()))
      refuse("a statement such as T = 100 on XMin, flux(T) = 5 on XMax or source(T) = 1");
    if (!seesName() || next().text.empty()) {
      refuse("a statement such as k = 1, u' = -k*u or u(0) = 1", sees("∂") ? onRates
                                                                 : next().kind == Token::Kind::Symbol
                                                                     ? "Each takes one line."
                                                                     : "");
    }
    Statement result{Statement::Kind::Definition, tokens_[at_++], {}};
    if (accept("'")) {
      result.kind = Statement::Kind::Rate;
    } else if (accept("(")) {
      const char* noArguments = inConditions_
                                    ? "Only flux and source take a field, as in flux(T) = 5 on XMin."
                                    : "Names take no arguments: write u(0) = sin(x), or f = sin(t).";
      if (next().kind != Token::Kind::Number || next().number != 0) refuse("0, as in u(0) = 1", noArguments);
      ++at_;
      if (!accept(")")) refuse("')'", noArguments);
      result.kind = Statement::Kind::InitialValue;
    }
    if (accept("=")) return result;
    if (inConditions_)
      refuse("'=', as in T = 100 on XMin", seesName() ? "A name with spaces goes in quotes." : "");
    const bool triesRate = result.kind == Statement::Kind::Rate || sees("''") || sees("/") ||
                           (result.name.text == "d" && sees("^"));
    refuse("'=', as in k = 1, u' = -k*u or u(0) = 1", triesRate    ? onRates
                                                      : seesName() ? "A name with spaces goes in quotes."
                                                                   : "");
  }

  /// The u of u or (u).
  std::optional<Token> operand() {
    const bool hasBracket = accept("(");
    if (!seesName() || next().text.empty()) return std::nullopt;
    const Token& name = tokens_[at_++];
    return !hasBracket || accept(")") ? std::optional(name) : std::nullopt;
  }

  /// The u of du, d u, d(u) or ∂u.
  std::optional<Token> differential() {
    if (accept("∂") || acceptWord("d")) return operand();
    if (next().kind != Token::Kind::Name || next().text[0] != 'd' || !isPlainName(next().text.substr(1)))
      return std::nullopt;
    Token name = tokens_[at_++];
    name.text.erase(0, 1);
    ++name.where.column;
    return name;
  }

  /// The u of du/dt, d/dt u, ∂u/∂t or ∂_t u.
  std::optional<Token> leibnizRate() {
    const std::size_t start = at_;
    const auto overTime = [&] {
      const std::optional<Token> variable = accept("/") ? differential() : std::nullopt;
      return variable && variable->text == "t";
    };
    if (accept("∂") && (acceptWord("_t") || acceptWord("t")) && !sees("/")) return operand();
    at_ = start;
    if ((accept("∂") || acceptWord("d")) && sees("/")) return overTime() ? operand() : std::nullopt;
    at_ = start;
    const std::optional<Token> field = differential();
    return overTime() ? field : std::nullopt;
  }

  /// In 2·5 the dot multiplies, but British print has it for a decimal point.
  void checkRaisedDot(const Token* dot) {
    const std::string &whole = dot[-1].text, &rest = dot[1].text;
    const bool isProduct = whole.find_first_of(".e") != std::string::npos ||
                           rest.find('.') != std::string::npos || (rest == "10" && dot[2].is("^"));
    if (isProduct || (dot[-1].number == 0 && dot[1].number == 0)) return;
    const std::string advice =
        concat("Write ", whole, ".", rest, " for one number, or ", whole, "*", rest, " to multiply.");
    // Nobody multiplies by a written 0.
    if (dot[-1].number == 0 || rest[0] == '0')
      throw errorAt(dot->where, "this dot looks like a decimal point. ", advice);
    if (warning_.empty())
      warning_ = messageAt(dot->where, "this dot multiplies, and may be meant as a decimal point. ", advice);
  }

  const Infix* infixAt(int level) const {
    for (const Infix& infix : infixes) {
      if (infix.level == level && sees(infix.symbol)) return &infix;
    }
    return nullptr;
  }

  /// A whole expression. The words or, and and not join comparisons.
  void value(Term::Kind joiner = Term::Kind::Or) {
    const bool isOr = joiner == Term::Kind::Or;
    const auto part = [&] { isOr ? value(Term::Kind::And) : negation(); };
    part();
    for (const Token* word = &next(); acceptWord(isOr ? "or" : "and"); word = &next()) {
      part();
      terms_.push_back({joiner, *word, isOr ? Op::Max : Op::Min, 2});
    }
  }

  void negation() {
    const std::size_t start = at_;
    if (acceptWord("not") && (seesName() || sees("(") || next().kind == Token::Kind::Number)) {
      descend();
      negation();
      --depth_;
      terms_.push_back({Term::Kind::Not, tokens_[start], Op::Equal, 1});
      return;
    }
    at_ = start;
    expression();
  }

  void expression(int level = comparisonLevel) {
    if (level == unaryLevel) return unary();
    expression(level + 1);
    while (const Infix* infix = infixAt(level)) {
      const Token& symbol = tokens_[at_++];
      if (symbol.mayBeDecimalMark) checkRaisedDot(&symbol);
      expression(level + 1);
      terms_.push_back({infix->kind, symbol, infix->op, 2});
      if (level == comparisonLevel && infixAt(level) != nullptr) {
        throw errorAt(next().where, "comparisons do not chain. Write a < b and b < c.");
      }
    }
  }

  void descend() {
    if (depth_++ > deepestNesting) {
      throw errorAt(next().where, "this is nested over ", deepestNesting,
                    " deep. Give some of its parts names, on lines of their own.");
    }
  }

  void unary() {
    descend();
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
    if (symbol.isRaised) {
      const Token& end = tokens_[at_ + (sees("-") ? 2 : 1)];
      if (end.is("^") || (end.is("*") && (&end)[1].isRaised))
        throw errorAt(end.where, "a superscript is one whole number. Write u^0.5, or (u^2)^3.");
    }
    unary();
    raise(symbol);
  }

  /// Emits a power of the last two values. An exponent of 2, 3 or 4 becomes multiplications.
  void raise(const Token& symbol) {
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
      value();
      if (!accept(")")) refuseAfterValue("an operator or ')'");
    } else if (sees("√")) {
      prefixed(Op::Sqrt, "sqrt", 1);
    } else if (sees("∇") && tokens_[at_ + 1].is("^") && tokens_[at_ + 2].number == 2) {
      prefixed(Op::Laplacian, "laplacian", 3);
    } else {
      refuse("a number, a name or '('", adviceOnMissingValue(next()));
    }
  }

  /// Parses a function that is written as a prefix of `length` tokens before one value, such as √u or ∇²u.
  void prefixed(Op op, const char* name, std::size_t length) {
    const Token sign{Token::Kind::Name, name, next().where};
    at_ += length;
    descend();
    primary();
    --depth_;
    if (sees("^")) {
      throw errorAt(next().where, "this power can be read in two ways. Write ", name, "(u^2) or ", name,
                    "(u)^2.");
    }
    terms_.push_back({Term::Kind::Operation, sign, op, 1});
  }

  void call(const Token& name) {
    const auto* function = std::find_if(std::begin(functions), std::end(functions),
                                        [&](const Function& known) { return name.text == known.name; });
    if (function == std::end(functions))
      throw errorAt(name.where, "'", name.text, "' is not a function. ", adviceOnCall(&name, vocabulary()));
    const Token* suspect = nullptr;
    int count = 0;
    if (!sees(")")) {
      do {
        value();
        ++count;
        if (next().mayBeDecimalMark) suspect = &next();
      } while (accept(","));
    }
    if (!accept(")")) refuseAfterValue("an operator, ',' or ')'");
    if (count != function->count) {
      const bool blamesComma = count > function->count && function->count > 0 && suspect != nullptr;
      throw errorAt(blamesComma ? suspect->where : name.where, "'", name.text, "' takes ", function->count,
                    function->count == 1 ? " argument" : " arguments", ", but has ", count, ". ",
                    adviceOnCount(*function, count),
                    blamesComma ? " Or is this a decimal comma? " + adviceOnDecimalComma(suspect) : "");
    }
    if (function->op == Op::Power) return raise(name);
    terms_.push_back({function->kind, name, function->op, count, function->axis});
  }

  const std::vector<Token> tokens_;
  const std::vector<std::string>& arrays_;
  const bool inConditions_;
  const bool inPotential_;
  std::size_t at_ = 0;
  int depth_ = 0;
  std::vector<Term> terms_;
  std::string warning_;
};

}  // namespace

Syntax parseSyntax(std::string_view text, const std::vector<std::string>& arrays, Dialect dialect) {
  if (text.size() > longestText) {
    throw Error(propertyOf(dialect), " is ", text.size(),
                " bytes long, and the limit is 64 KiB. Shorten it.");
  }
  return Parser(text, arrays, dialect).parse();
}

std::vector<std::string> functionNames() {
  std::vector<std::string> names;
  for (const Function& function : functions) names.emplace_back(function.name);
  return names;
}

}  // namespace kinema::equations
