version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # A rule binds every file but those it lists after a "!". So each rule
      # below reads: this package may be imported only by tests, by the rows
      # above it and by its own subpackages.
      rules:
        table:
          files:
            - "!$test"
            - &testkit "!${config-path}/{internal/testkit,backend/internal/backendtest}/**"
            - &row1 "!${config-path}/{cmd,examples,bench}/**"
            - &row2 "!${config-path}/{app,inspector,camera}/**"
            - &row3 "!${config-path}/{window,cluster,replay,sensor,terrain,overlay,studio,aids,dioramatest}/**"
            - &row4 "!${config-path}/{*.go,internal/replica/**,internal/desktop/**}"
            - &row5 "!${config-path}/{internal/gpu,internal/install}/**"
            - &row6 "!${config-path}/{frontend,backend,internal/recording}/**"
            - &row7 "!${config-path}/{extension,internal/camera,internal/wire}/**"
            - &row8 "!${config-path}/{arbiter,internal/frame,internal/spatial}/**"
            - &row9 "!${config-path}/model/*/**"
            - &row10 "!${config-path}/{model/*.go,framegraph/**,colormap/**}"
            - &row10b "!${config-path}/internal/plan/**"
            - &row11 "!${config-path}/{components,internal/deform,internal/simplify}/**"
            - &row12 "!${config-path}/asset/**"
            - &row13 "!${config-path}/{ecs,jobs,internal/wgpu,internal/crs,internal/wgsl,internal/bvh,internal/progress,internal/outfile,internal/codec,internal/archive,internal/advice,internal/endings}/**"
          deny:
            - pkg: github.com/diorama3d/diorama
              desc: give this package a row in .golangci.yml

        # Row 1
        cmd:
          files: ["!$test", *testkit, "!${config-path}/cmd/**"]
          deny: [{pkg: github.com/diorama3d/diorama/cmd, desc: &down "imports point down the package table only"}]
        examples:
          files: ["!$test", *testkit, "!${config-path}/examples/**"]
          deny: [{pkg: github.com/diorama3d/diorama/examples, desc: *down}]
        bench:
          files: ["!$test", *testkit, "!${config-path}/bench/**"]
          deny: [{pkg: github.com/diorama3d/diorama/bench, desc: *down}]

        # Row 2
        app:
          files: ["!$test", *testkit, *row1, "!${config-path}/app/**"]
          deny: [{pkg: github.com/diorama3d/diorama/app, desc: *down}]
        inspector:
          files: ["!$test", *testkit, *row1]
          deny: [{pkg: github.com/diorama3d/diorama/inspector, desc: *down}]
        cameras:
          files: ["!$test", *testkit, *row1]
          deny: [{pkg: github.com/diorama3d/diorama/camera, desc: *down}]

        # Row 3
        window:
          files: ["!$test", *testkit, *row1, *row2, "!${config-path}/window/**"]
          deny: [{pkg: github.com/diorama3d/diorama/window, desc: *down}]
        cluster:
          files: ["!$test", *testkit, *row1, *row2, "!${config-path}/cluster/**"]
          deny: [{pkg: github.com/diorama3d/diorama/cluster, desc: *down}]
        replay:
          files: ["!$test", *testkit, *row1, *row2, "!${config-path}/replay/**"]
          deny: [{pkg: github.com/diorama3d/diorama/replay, desc: *down}]
        terrain:
          files: ["!$test", *testkit, *row1, *row2, "!${config-path}/terrain/**"]
          deny: [{pkg: github.com/diorama3d/diorama/terrain, desc: *down}]
        overlay:
          files: ["!$test", *testkit, *row1, *row2, "!${config-path}/overlay/**"]
          deny: [{pkg: github.com/diorama3d/diorama/overlay, desc: *down}]
        studio:
          files: ["!$test", *testkit, *row1, *row2]
          deny: [{pkg: github.com/diorama3d/diorama/studio, desc: *down}]
        aids:
          files: ["!$test", *testkit, *row1, *row2]
          deny: [{pkg: github.com/diorama3d/diorama/aids, desc: *down}]
        dioramatest:
          files: ["!$test", *testkit, *row1, *row2, "!${config-path}/dioramatest/**"]
          deny: [{pkg: github.com/diorama3d/diorama/dioramatest, desc: *down}]

        # Row 4
        root:
          files: ["!$test", *testkit, *row1, *row2, *row3]
          deny: [{pkg: github.com/diorama3d/diorama$, desc: *down}]
        replica:
          files: ["!$test", *testkit, *row1, *row2, *row3, "!${config-path}/*.go"]
          deny: [{pkg: github.com/diorama3d/diorama/internal/replica, desc: *down}]
        desktop:
          files: ["!$test", *testkit, *row1, *row2, *row3]
          deny: [{pkg: github.com/diorama3d/diorama/internal/desktop, desc: *down}]

        # Row 5
        gpu:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, "!${config-path}/internal/gpu/**"]
          deny: [{pkg: github.com/diorama3d/diorama/internal/gpu, desc: *down}]
        install:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, "!${config-path}/internal/install/**"]
          deny: [{pkg: github.com/diorama3d/diorama/internal/install, desc: *down}]

        # Row 6
        frontend:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5, "!${config-path}/frontend/**"]
          deny: [{pkg: github.com/diorama3d/diorama/frontend, desc: *down}]
        backend:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5, "!${config-path}/backend/**"]
          deny: [{pkg: github.com/diorama3d/diorama/backend, desc: *down}]
        recording:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5]
          deny: [{pkg: github.com/diorama3d/diorama/internal/recording, desc: *down}]

        # Row 7
        extension:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5, *row6, "!${config-path}/extension/**"]
          deny: [{pkg: github.com/diorama3d/diorama/extension, desc: *down}]
        camera:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5, *row6]
          deny: [{pkg: github.com/diorama3d/diorama/internal/camera, desc: *down}]
        wire:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5, *row6]
          deny: [{pkg: github.com/diorama3d/diorama/internal/wire, desc: *down}]

        # Row 8
        arbiter:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5, *row6, *row7, "!${config-path}/arbiter/**"]
          deny: [{pkg: github.com/diorama3d/diorama/arbiter, desc: *down}]
        frame:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5, *row6, *row7, "!${config-path}/internal/frame/**"]
          deny: [{pkg: github.com/diorama3d/diorama/internal/frame, desc: *down}]
        spatial:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5, *row6, *row7, "!${config-path}/internal/spatial/**"]
          deny: [{pkg: github.com/diorama3d/diorama/internal/spatial, desc: *down}]

        # Row 9
        formats:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5, *row6, *row7, *row8, "!${config-path}/model/*/**"]
          list-mode: lax
          allow: [github.com/diorama3d/diorama/model/internal]
          deny: [{pkg: github.com/diorama3d/diorama/model/, desc: *down}]
        each-format-alone:
          files: ["!$test", "${config-path}/model/*/**", "!${config-path}/model/formats/**"]
          list-mode: lax
          allow: [github.com/diorama3d/diorama/model/gltf/internal, github.com/diorama3d/diorama/model/internal, github.com/diorama3d/diorama/model/las]
          deny: [{pkg: github.com/diorama3d/diorama/model/, desc: *down}]

        # Row 10
        model:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5, *row6, *row7, *row8, *row9]
          deny: [{pkg: github.com/diorama3d/diorama/model$, desc: *down}]
        framegraph:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5, *row6, *row7, *row8, *row9, "!${config-path}/framegraph/**"]
          deny: [{pkg: github.com/diorama3d/diorama/framegraph, desc: *down}]
        colormap:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5, *row6, *row7, *row8, *row9]
          deny: [{pkg: github.com/diorama3d/diorama/colormap, desc: *down}]
        plan:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5, *row6, *row7, *row8, *row9, *row10]
          deny: [{pkg: github.com/diorama3d/diorama/internal/plan, desc: *down}]

        # Row 11
        components:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5, *row6, *row7, *row8, *row9, *row10, *row10b, "!${config-path}/components/**"]
          deny: [{pkg: github.com/diorama3d/diorama/components, desc: *down}]
        deform:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5, *row6, *row7, *row8, *row9, *row10, *row10b]
          deny: [{pkg: github.com/diorama3d/diorama/internal/deform, desc: *down}]
        simplify:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5, *row6, *row7, *row8, *row9, *row10, *row10b]
          deny: [{pkg: github.com/diorama3d/diorama/internal/simplify, desc: *down}]

        # Row 12
        asset:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5, *row6, *row7, *row8, *row9, *row10, *row10b, *row11, "!${config-path}/asset/**"]
          deny: [{pkg: github.com/diorama3d/diorama/asset, desc: *down}]

        # Row 13
        ecs:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5, *row6, *row7, *row8, *row9, *row10, *row10b, *row11, *row12, "!${config-path}/ecs/**"]
          deny: [{pkg: github.com/diorama3d/diorama/ecs, desc: *down}]
        jobs:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5, *row6, *row7, *row8, *row9, *row10, *row10b, *row11, *row12, "!${config-path}/jobs/**"]
          deny: [{pkg: github.com/diorama3d/diorama/jobs, desc: *down}]
        wgpu:
          files: ["!$test", *row5, "!${config-path}/internal/wgpu/**"]
          deny: [{pkg: github.com/diorama3d/diorama/internal/wgpu, desc: only internal/gpu and internal/install call the GPU library}]
        crs:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5, *row6, *row7, *row8, *row9, *row10, *row10b, *row11, *row12, "!${config-path}/internal/crs/**"]
          deny: [{pkg: github.com/diorama3d/diorama/internal/crs, desc: *down}]
        bvh:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5, *row6, *row7, *row8, *row9, *row10, *row10b, *row11, *row12, "!${config-path}/internal/bvh/**"]
          deny: [{pkg: github.com/diorama3d/diorama/internal/bvh, desc: *down}]
        outfile:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5, *row6, *row7, *row8, *row9, *row10, *row10b, *row11, *row12, "!${config-path}/internal/outfile/**"]
          deny: [{pkg: github.com/diorama3d/diorama/internal/outfile, desc: *down}]
        progress:
          files: ["!$test", *row1, *row2]
          deny: [{pkg: github.com/diorama3d/diorama/internal/progress, desc: only programs draw on the terminal}]
        wgsl:
          files: ["!$test", *testkit, *row1, *row2, *row3, *row4, *row5, *row6, *row7, *row8, *row9, *row10, *row10b, *row11, *row12, "!${config-path}/internal/wgsl/**"]
          deny: [{pkg: github.com/diorama3d/diorama/internal/wgsl, desc: *down}]

        # Row 14 has no rule, since the first one keeps these small helpers from importing anything of ours.

        # Limits that cut across the rows
        codecs:
          files: ["!$test", "${config-path}/internal/codec/**"]
          list-mode: lax
          allow: [github.com/diorama3d/diorama/internal/codec, github.com/diorama3d/diorama/internal/arrays, github.com/diorama3d/diorama/internal/parallel]
          deny: [{pkg: github.com/diorama3d/diorama, desc: a codec knows nothing of the engine}]
        backend-stages:
          files: ["!$test", "${config-path}/backend/internal/**", "!${config-path}/backend/internal/features/**"]
          deny: [{pkg: github.com/diorama3d/diorama/backend/internal/features, desc: a feature joins a stage through its hooks}]
        programs:
          files: ["!$test", "${config-path}/{cmd,examples,bench}/**", "!${config-path}/cmd/diorama/**"]
          deny: [{pkg: github.com/diorama3d/diorama/internal/, desc: &public "programs use the public API alone"}]
        optional-parts:
          files: ["!$test", "${config-path}/{overlay,inspector,camera,studio,aids,dioramatest}/**"]
          deny: [{pkg: github.com/diorama3d/diorama/internal/, desc: "these use only what a user's package could"}]
        setup-command:
          files: ["!$test", "${config-path}/cmd/diorama/**"]
          list-mode: lax
          allow: [github.com/diorama3d/diorama/internal/install, github.com/diorama3d/diorama/internal/lookup, github.com/diorama3d/diorama/internal/outfile, github.com/diorama3d/diorama/internal/progress]
          deny: [{pkg: github.com/diorama3d/diorama/internal/, desc: *public}]
        testkit:
          files: ["!$test", *testkit]
          deny:
            - {pkg: github.com/diorama3d/diorama/internal/testkit, desc: it is for tests only}
            - {pkg: github.com/diorama3d/diorama/backend/internal/backendtest, desc: it is for tests only}
        sdl:
          files: ["!${config-path}/internal/desktop/**"]
          deny: [{pkg: github.com/veandco/go-sdl2, desc: internal/desktop holds the only cgo}]
        nats-server:
          files: ["!$test", "!${config-path}/cluster/master/**"]
          deny: [{pkg: github.com/nats-io/nats-server, desc: "it is large, and only a master needs it"}]

formatters:
  enable:
    - gofmt
    - goimports

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
