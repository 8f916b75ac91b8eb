//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// The layout of components.Transform, which a test holds.
#define TRANSFORM_SIZE 80
#define POSITION 0
#define ROTATION 24
#define SCALE 56

// Lane orders for VPERMPD.
#define YZX 0xc9
#define DROP_FIRST 0xf9
#define FIRST 0x00

// SUM puts the sum of the lanes of v in each of them, using t.
#define SUM(v, t) \
	VPERM2F128 $1, v, v, t \
	VADDPD     t, v, v     \
	VPERMILPD  $5, v, t    \
	VADDPD     t, v, v

// CROSS sets out to a × b, given a's lanes turned as YZX, using t.
#define CROSS(a, aYZX, b, out, t) \
	VPERMPD $YZX, b, t    \
	VMULPD  t, a, t       \
	VMULPD  b, aYZX, out  \
	VSUBPD  out, t, t     \
	VPERMPD $YZX, t, out

// func boundAVX2(b *block, constants *vectors, marks uint64) (broken uint64)
TEXT ·boundAVX2(SB), NOSPLIT, $0-32
	MOVQ     b+0(FP), R8
	MOVQ     constants+8(FP), R9
	MOVQ     marks+16(FP), R10
	XORQ     R11, R11                      // broken
	VPCMPEQQ Y14, Y14, Y14
	VPSRLQ   $1, Y14, Y14                  // all but the signs
	VMOVUPS  vectors_absent(R9), X13

entity:
	BSFQ   R10, CX
	IMUL3Q $row__size, CX, DX

	// Start fetching for the entity that is 64 ahead.
	MOVQ       block_ahead(R8), BX
	MOVL       row_local(BX)(DX*1), SI
	MOVL       row_parent(BX)(DX*1), AX
	IMUL3Q     $TRANSFORM_SIZE, SI, SI
	IMUL3Q     $node__size, AX, AX
	ADDQ       block_locals(R8), SI
	ADDQ       block_nodes(R8), AX
	PREFETCHT0 (SI)
	PREFETCHT0 64(SI)
	PREFETCHT0 (AX)
	PREFETCHT0 64(AX)

	// CX is the entity, DX its row, SI its transform, DI its sphere, AX its parent
	// and BX its mesh's bounds.
	ADDQ    block_rows(R8), DX
	MOVL    row_local(DX), SI
	IMUL3Q  $TRANSFORM_SIZE, SI, SI
	ADDQ    block_locals(R8), SI
	MOVQ    CX, DI
	SHLQ    $4, DI
	ADDQ    block_spheres(R8), DI
	MOVL    row_parent(DX), AX
	IMUL3Q  $node__size, AX, AX
	ADDQ    block_nodes(R8), AX
	MOVL    row_drawable(DX), BX
	IMUL3Q  $Drawable__size, BX, BX
	ADDQ    block_drawables(R8), BX
	ADDQ    $Drawable_Bounds, BX

	// The record is none, and mirrored if an odd number of signs say so.
	MOVQ    SCALE(SI), R12
	XORQ    SCALE+8(SI), R12
	XORQ    SCALE+16(SI), R12
	SHRQ    $63, R12
	XORB    node_mirrored(AX), R12
	MOVL    R12, row_record(DX)
	CMPB    node_hidden(AX), $0
	JNE     absent

	VMOVUPD POSITION(SI), Y0               // x y z ·
	VMOVUPD ROTATION(SI), Y1               // w x y z
	VPERMPD $DROP_FIRST, SCALE-8(SI), Y2   // x y z z
	VMULPD  Y1, Y1, Y3
	CMPB    bounds_OffCenter(BX), $0
	JNE     offCenter

placed:
	// The rotation and scale are sound if every lane is below the limit, and one is above zero.
	VANDPD    Y14, Y2, Y2
	VADDPD    Y2, Y3, Y3
	VCMPPD    $0x11, vectors_largestPart(R9), Y3, Y4
	VMOVMSKPD Y4, R12
	CMPL      R12, $15
	JNE       broken
	VPTEST    Y3, Y3
	JZ        broken

	// The radius, in the first lane of Y2.
	VEXTRACTF128 $1, Y2, X3
	VMAXPD       X3, X2, X2
	VPERMILPD    $1, X2, X3
	VMAXSD       X3, X2, X2
	VMULSD       bounds_Radius(BX), X2, X2
	CMPL         row_parent(DX), $0
	JNE          child
	VBROADCASTSD X2, Y2
	VBLENDPD     $8, Y2, Y0, Y0

inWorld:
	// Pad the radius, and check that it is finite.
	VANDPD    Y14, Y0, Y3
	SUM(Y3, Y4)
	VMULPD    vectors_slack(R9), Y3, Y3
	VADDPD    Y3, Y0, Y0
	VCMPPD    $0x11, vectors_largestSphere(R9), Y0, Y4
	VMOVMSKPD Y4, R12
	TESTL     $8, R12
	JZ        broken
	CMPB      bounds_Solid(BX), $0
	JEQ       absent
	VCVTPD2PSY Y0, X0
	VMOVUPS   X0, (DI)

next:
	LEAQ -1(R10), R12
	ANDQ R12, R10
	JNZ  entity
	MOVQ R11, broken+24(FP)
	VZEROUPPER
	RET

broken:
	BTSQ CX, R11

absent:
	VMOVUPS X13, (DI)
	JMP     next

child:
	VMULSD node_stretch(AX), X2, X2
	VMOVQ  X2, X2

	// The sums of the three rows' products and of Y2 are the sphere.
	VBLENDPD   $8, vectors_one(R9), Y0, Y0
	VMULPD     node_world(AX), Y0, Y3
	VMULPD     node_world+32(AX), Y0, Y4
	VMULPD     node_world+64(AX), Y0, Y5
	VHADDPD    Y4, Y3, Y3
	VHADDPD    Y2, Y5, Y5
	VPERM2F128 $0x21, Y5, Y3, Y4
	VBLENDPD   $12, Y5, Y3, Y3
	VADDPD     Y4, Y3, Y0
	JMP        inWorld

offCenter:
	// The position gains v + (w·t + u × t)·2/|q|², where v is the scaled centre,
	// u is the rotation's vector, and t is u × v.
	VMULPD  bounds_Center(BX), Y2, Y4
	VPERMPD $DROP_FIRST, Y1, Y5
	VPERMPD $YZX, Y5, Y6
	CROSS(Y5, Y6, Y4, Y7, Y9)
	CROSS(Y5, Y6, Y7, Y8, Y9)
	VPERMPD $FIRST, Y1, Y5
	VMULPD  Y5, Y7, Y7
	VADDPD  Y8, Y7, Y7
	VMOVAPD Y3, Y5
	SUM(Y5, Y6)
	VADDPD  vectors_tiny(R9), Y5, Y5
	VMOVUPD vectors_two(R9), Y6
	VDIVPD  Y5, Y6, Y5
	VMULPD  Y5, Y7, Y7
	VADDPD  Y4, Y0, Y0
	VADDPD  Y7, Y0, Y0
	JMP     placed
