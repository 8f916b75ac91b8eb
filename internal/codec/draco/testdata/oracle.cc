// Makes the fixtures here with the makers' library, 1.5.7, and says what its decoder finds in them.
//
//   g++ -O2 -std=c++17 oracle.cc -ldraco -o oracle
//   ./oracle make SEED 6 > SEED.drc     a random mesh or cloud, with random settings
//   ./oracle dump < FILE | sha256sum    a line of sums.txt or corpus-sums.txt
//
// The seeds were picked so that together they reach each method. The old-*.drc are such meshes
// in bitstream 2.1, encoded again by npm's draco3d 1.1.0.
#include <cmath>
#include <cstring>
#include <iostream>
#include <iterator>
#include <random>

#include "draco/compression/decode.h"
#include "draco/compression/expert_encode.h"

using namespace draco;
using Kind = GeometryAttribute;

std::mt19937 generator;
int below(int n) { return generator() % n; }

struct Corner { int vertex, patch; };

// Triangles of a sheet, a torus, tetrahedra or a tangle, with holes and patches that differ in their attributes.
std::vector<Corner> triangles(int side) {
  std::vector<Corner> out;
  int shape = below(5), holes = below(2) * 12, patch = 1 + below(side);
  auto add = [&](int a, int b, int c, int p) {
    if (below(100) >= holes) out.insert(out.end(), {{a, p}, {b, p}, {c, p}});
  };
  int cells = shape == 0 ? side - 1 : side;
  for (int y = 0; y < cells; y++) {
    for (int x = 0; x < cells; x++) {
      int a = y * side + x, b = y * side + (x + 1) % side, c = (a + side) % (side * side), d = (b + side) % (side * side);
      int p = x / patch + 3 * (y / patch);
      if (shape == 3 && a % 4 == 0) {
        add(a, a + 1, a + 2, p), add(a, a + 3, a + 1, p), add(a + 1, a + 3, a + 2, p), add(a + 2, a + 3, a, p + 1);
      } else if (shape == 4) {
        for (int i = 0; i < 3; i++) add(a + below(5), a + below(5), a + below(5), below(2));
      } else if (shape != 3 && below(2)) {
        add(a, b, d, p), add(a, d, c, p);
      } else if (shape != 3) {
        add(a, b, c, p), add(b, d, c, p);
      }
    }
  }
  out.insert(out.end(), {{-1, 0}, {-2, 0}, {-3, 0}});
  return out;
}

void addAttribute(PointCloud *cloud, const std::vector<Corner> &corners, int side, Kind::Type kind, DataType type, int width, bool seams) {
  GeometryAttribute description;
  description.Init(kind, nullptr, width, type, below(2), width * DataTypeLength(type), 0);
  PointAttribute *a = cloud->attribute(cloud->AddAttribute(description, true, corners.size()));
  int patches = seams ? 2 + below(5) : 1;
  double range = type == DT_INT32 || type == DT_UINT32 ? 1 << below(20) : type == DT_INT16 ? 9000 : 100;
  for (size_t i = 0; i < corners.size(); i++) {
    char value[128];
    int v = corners[i].vertex;
    for (int k = 0; k < width; k++) {
      double f = sin((v % side * (1 + k) + v / side * (2.7 - k)) * 2.0 / side + k + kind + corners[i].patch % patches);
      float single = f;
      int64_t whole = (f + (type % 2 == 0)) * range;
      memcpy(value + k * DataTypeLength(type), type == DT_FLOAT32 ? (void *)&single : type == DT_FLOAT64 ? (void *)&f : (void *)&whole, DataTypeLength(type));
    }
    a->SetAttributeValue(AttributeValueIndex(i), value);
  }
}

int make(int side) {
  std::vector<Corner> corners = triangles(side);
  Mesh mesh;
  bool isMesh = below(4), compact = below(4);
  mesh.set_num_points(corners.size());
  for (uint32_t i = 0; isMesh && i < corners.size(); i += 3) mesh.AddFace({PointIndex(i), PointIndex(i + 1), PointIndex(i + 2)});
  addAttribute(&mesh, corners, side, Kind::POSITION, below(8) ? DT_FLOAT32 : DT_INT16, 3, false);
  if (below(3)) addAttribute(&mesh, corners, side, Kind::NORMAL, DT_FLOAT32, 3, below(2));
  if (below(3)) addAttribute(&mesh, corners, side, Kind::TEX_COORD, below(5) ? DT_FLOAT32 : DT_UINT16, 2, below(4));
  if (!below(3)) addAttribute(&mesh, corners, side, Kind::COLOR, DT_UINT8, 3 + below(2), below(2));
  while (!below(3)) addAttribute(&mesh, corners, side, Kind::GENERIC, DataType(1 + below(10)), 1 + below(4), below(2));
  mesh.DeduplicateAttributeValues();
  if (isMesh || below(2)) mesh.DeduplicatePointIds();
  for (int i = 0; i < mesh.num_attributes(); i++) mesh.attribute(i)->set_unique_id(i * 70);
  if (!below(4)) {
    auto branch = std::make_unique<Metadata>();
    branch->AddEntryInt("leaf", 1), branch->AddSubMetadata("twig", std::make_unique<Metadata>());
    auto named = std::make_unique<AttributeMetadata>();
    named->AddEntryString("name", "place"), named->AddSubMetadata("branch", std::move(branch));
    mesh.AddAttributeMetadata(0, std::move(named));
    mesh.metadata()->AddEntryString("maker", "oracle");
  }

  ExpertEncoder encoder = isMesh ? ExpertEncoder(mesh) : ExpertEncoder(static_cast<PointCloud &>(mesh));
  int speed = below(2) ? below(4) : below(11);
  encoder.SetSpeedOptions(speed, speed);
  encoder.SetEncodingMethod(compact);
  if (isMesh) encoder.SetEncodingSubmethod(2 * below(2));
  encoder.options().SetGlobalBool("compress_connectivity", below(2));
  if (!below(4)) encoder.options().SetGlobalBool("split_mesh_on_seams", below(2));
  encoder.SetUseBuiltInAttributeCompression(below(8));
  for (int i = 0; i < mesh.num_attributes(); i++) {
    if (below(10)) encoder.SetAttributeQuantization(i, below(6) ? 2 + below(15) : 17 + below(6));
    if (!below(12)) encoder.SetAttributePredictionScheme(i, below(2) ? PREDICTION_NONE : PREDICTION_DIFFERENCE);
  }
  EncoderBuffer out;
  if (!encoder.EncodeToBuffer(&out).ok()) return 1;
  std::cout.write(out.data(), out.size());
  return 0;
}

void put(uint32_t n) { std::cout.write((char *)&n, 4); }

int dump() {
  std::ios::sync_with_stdio(false);
  std::string data(std::istreambuf_iterator<char>(std::cin), {});
  DecoderBuffer in;
  in.Init(data.data(), data.size());
  bool isMesh = data[7];
  auto result = Decoder().DecodePointCloudFromBuffer(&in);
  if (!result.ok()) return 1;
  const PointCloud &cloud = *result.value();
  put(cloud.num_points());
  for (FaceIndex f(0); isMesh && f < static_cast<const Mesh &>(cloud).num_faces(); ++f) {
    for (PointIndex point : static_cast<const Mesh &>(cloud).face(f)) put(point.value());
  }
  for (int i = 0; i < cloud.num_attributes(); i++) {
    const PointAttribute &a = *cloud.attribute(i);
    put(a.unique_id()), put(a.attribute_type()), put(a.data_type()), put(a.num_components()), put(a.normalized());
    for (PointIndex p(0); p < cloud.num_points(); ++p) std::cout.write((char *)a.GetAddressOfMappedIndex(p), a.byte_stride());
  }
  return 0;
}

int main(int count, char **arguments) {
  if (count < 4) return dump();
  generator.seed(atoi(arguments[2]));
  return make(atoi(arguments[3]));
}
