#include "shader/matrix/layer.hpp"

#include <span>

namespace frameloom::shader::matrix {
namespace {

void append_list(std::string& bytes, const auto& items) {
    const auto count = static_cast<std::uint32_t>(items.size());
    bytes.append(reinterpret_cast<const char*>(&count), sizeof count);
    bytes.append(reinterpret_cast<const char*>(items.data()), std::span(items).size_bytes());
}

template <class Item>
std::vector<Item> take_list(std::string_view& bytes) {
    const auto take = [&bytes](void* destination, std::size_t size) {
        bytes.remove_prefix(bytes.copy(static_cast<char*>(destination), size));
    };
    std::uint32_t count = 0;
    take(&count, sizeof count);
    std::vector<Item> items(count);
    take(items.data(), count * sizeof(Item));
    return items;
}

}  // namespace

std::uint32_t Layer::multiplies() const {
    std::uint32_t count = 0;
    for (const Sum& sum : sums) count += sum.size();
    return count;
}

std::vector<bool> Layer::weighted_reads() const {
    std::vector<bool> in_feature(nodes.size()), weighted(reads.size());
    for (const Sum& sum : sums) {
        for (const Term& term : sum) in_feature[term.feature] = true;
    }
    for (std::size_t index = nodes.size(); index-- > 0;) {
        const Node& node = nodes[index];
        if (!in_feature[index] || node.op == Node::Op::constant) continue;
        if (node.op == Node::Op::texel) {
            weighted[node.first] = true;
            continue;
        }
        in_feature[node.first] = true;
        if (node.op != Node::Op::scaled) in_feature[node.second] = true;
    }
    return weighted;
}

std::string to_bytes(const Layer& layer) {
    std::string bytes;
    append_list(bytes, std::array{layer.cell});
    append_list(bytes, layer.reads);
    append_list(bytes, layer.nodes);
    append_list(bytes, layer.outputs);
    for (const Sum& sum : layer.sums) append_list(bytes, sum);
    return bytes;
}

Layer from_bytes(std::string_view bytes) {
    Layer layer{.cell = take_list<Extent>(bytes).at(0)};
    layer.reads = take_list<Read>(bytes);
    layer.nodes = take_list<Node>(bytes);
    layer.outputs = take_list<std::uint32_t>(bytes);
    while (!bytes.empty()) layer.sums.push_back(take_list<Term>(bytes));
    return layer;
}

}  // namespace frameloom::shader::matrix
