// Instantiates the parts of the standard library whose names are hardest to demangle.
#include <algorithm>
#include <chrono>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <optional>
#include <ranges>
#include <regex>
#include <span>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

int variants(std::variant<int, std::string, std::vector<char>> value) {
    auto copy = value;
    return std::visit([](auto&& held) { return int(sizeof held); }, copy) + (copy < value);
}

int ranges(std::vector<int>& numbers) {
    std::ranges::sort(numbers, std::greater{});
    int sum = 0;
    for (int n : numbers | std::views::filter([](int n) { return n & 1; }) | std::views::reverse) sum += n;
    return sum + std::span(numbers).first<2>().size();
}

int threads(std::once_flag& flag) {
    std::call_once(flag, [](int) {}, 1);
    auto result = std::async([](auto... parts) { return (parts + ...); }, 1, 2L);
    result.wait_for(std::chrono::seconds(1));
    return result.get();
}

int containers(std::map<std::string, std::function<int(int)>>& table, std::optional<std::string> key) {
    table.emplace("abs", std::bind(std::minus{}, 0, std::placeholders::_1));
    auto all = std::tuple_cat(std::tuple(1, 'c'), std::tuple(key));
    return std::apply([](auto&&... parts) { return sizeof...(parts); }, all)
        + std::regex_match(key.value_or(""), std::regex("a+"));
}
