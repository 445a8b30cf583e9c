use colure::ErrorKind;
use colure::prelude::*;
use colure_tests::edges::Edges;
use colure_tests::{Table, on_both, pipeline};

#[test]
fn thirty_lets_that_each_use_the_last_twice() {
    macro_rules! doubling {
        ($($step:tt)*) => {
            pipeline!(Rows, [n = [0i64, 1, -3]], n.map(|n| { $(let n = n + n - $step;)* n }));
            pipeline!(Rows, [n = [0.5, -3.0]], n.filter(|n| {
                let n = *n;
                $(let n = n + n / f64::from($step);)*
                n > 0.0
            }));
            pipeline!(FailsToCollect, [n = [0i32, 5]], n.map(|n| { $(let n = n + n + $step;)* n }));
        };
    }
    doubling!(1 2 3 4 5 6 7 8 9 1 2 3 4 5 6 7 8 9 1 2 3 4 5 6 7 8 9 1 2 3);
}

#[test]
fn a_pipeline_of_two_hundred_steps() {
    let table = Table::of(&[(0i32, 0.0), (1, 1.0), (-5000, 2.0)]);
    on_both(async |session| {
        let mut rows = table.read::<(i32, f64)>(&session).await;
        let mut mixed = rows.clone();
        for step in 0..100 {
            rows = query!(rows.map(|(n, x)| (n + step, x + 1.0)).filter(|r| r.0 >= step));
        }

        assert_eq!(
            query!(rows.sort_by_key(|r| r.0)).collect().await.unwrap(),
            [(4950, 100.0), (4951, 101.0)]
        );

        for step in 0..30 {
            mixed = query!(
                mixed
                    .map(|(n, x)| (n, x))
                    .filter(|r| r.0 > step - 9000)
                    .take(3)
                    .map(|(n, x)| (n, x + 0.5))
            );
        }
        assert_eq!(
            query!(mixed.sort_by_key(|r| r.0)).collect().await.unwrap(),
            [(-5000, 17.0), (0, 15.0), (1, 16.0)]
        );
    });
}

#[test]
fn a_query_past_the_depth_limit_is_refused_here() {
    let table = Table::of(&[1.0]);
    on_both(async |session| {
        let start = table.read::<f64>(&session).await;
        let added =
            |steps: usize| (0..steps).fold(start.clone(), |rows, _| query!(rows.map(|x| x + 1.0)));
        assert_eq!(added(400).collect().await.unwrap(), [401.0]);
        let limited = (0..400).fold(start.clone(), |rows, _| rows.take(9));
        for too_deep in [added(50_000), limited] {
            assert_eq!(too_deep.collect().await.unwrap_err().kind(), ErrorKind::Limit);
        }
    });
}

macro_rules! long_closures {
    ($($name:ident $number:literal)*) => {
        #[test]
        fn long_chains_and_matches_are_flat() {
            let rows = [i32::edges(), vec![250, 499]].concat();
            pipeline!(Rows, [n = rows], n.map(|n| {
                match n { $($number => stringify!($name),)* _ => "other" }.to_string()
            }));
            pipeline!(Rows, [n = rows], n.filter(|&n| $(n > $number)||*));
        }

        #[derive(Row, Debug, Clone, Default)]
        struct Wide {
            $($name: i32,)*
        }

        #[test]
        fn a_row_of_five_hundred_fields() {
            let rows = [Wide { $($name: $number,)* }, Wide::default()];
            pipeline!(Rows, [w = rows], w
                .filter(|w| w.f499 > 0)
                .map(|w| Wide { f0: w.f1 + w.f498, ..w }));
        }
    };
}

long_closures! {
    f0 0 f1 1 f2 2 f3 3 f4 4 f5 5 f6 6 f7 7 f8 8 f9 9
    f10 10 f11 11 f12 12 f13 13 f14 14 f15 15 f16 16 f17 17 f18 18 f19 19
    f20 20 f21 21 f22 22 f23 23 f24 24 f25 25 f26 26 f27 27 f28 28 f29 29
    f30 30 f31 31 f32 32 f33 33 f34 34 f35 35 f36 36 f37 37 f38 38 f39 39
    f40 40 f41 41 f42 42 f43 43 f44 44 f45 45 f46 46 f47 47 f48 48 f49 49
    f50 50 f51 51 f52 52 f53 53 f54 54 f55 55 f56 56 f57 57 f58 58 f59 59
    f60 60 f61 61 f62 62 f63 63 f64 64 f65 65 f66 66 f67 67 f68 68 f69 69
    f70 70 f71 71 f72 72 f73 73 f74 74 f75 75 f76 76 f77 77 f78 78 f79 79
    f80 80 f81 81 f82 82 f83 83 f84 84 f85 85 f86 86 f87 87 f88 88 f89 89
    f90 90 f91 91 f92 92 f93 93 f94 94 f95 95 f96 96 f97 97 f98 98 f99 99
    f100 100 f101 101 f102 102 f103 103 f104 104 f105 105 f106 106 f107 107 f108 108 f109 109
    f110 110 f111 111 f112 112 f113 113 f114 114 f115 115 f116 116 f117 117 f118 118 f119 119
    f120 120 f121 121 f122 122 f123 123 f124 124 f125 125 f126 126 f127 127 f128 128 f129 129
    f130 130 f131 131 f132 132 f133 133 f134 134 f135 135 f136 136 f137 137 f138 138 f139 139
    f140 140 f141 141 f142 142 f143 143 f144 144 f145 145 f146 146 f147 147 f148 148 f149 149
    f150 150 f151 151 f152 152 f153 153 f154 154 f155 155 f156 156 f157 157 f158 158 f159 159
    f160 160 f161 161 f162 162 f163 163 f164 164 f165 165 f166 166 f167 167 f168 168 f169 169
    f170 170 f171 171 f172 172 f173 173 f174 174 f175 175 f176 176 f177 177 f178 178 f179 179
    f180 180 f181 181 f182 182 f183 183 f184 184 f185 185 f186 186 f187 187 f188 188 f189 189
    f190 190 f191 191 f192 192 f193 193 f194 194 f195 195 f196 196 f197 197 f198 198 f199 199
    f200 200 f201 201 f202 202 f203 203 f204 204 f205 205 f206 206 f207 207 f208 208 f209 209
    f210 210 f211 211 f212 212 f213 213 f214 214 f215 215 f216 216 f217 217 f218 218 f219 219
    f220 220 f221 221 f222 222 f223 223 f224 224 f225 225 f226 226 f227 227 f228 228 f229 229
    f230 230 f231 231 f232 232 f233 233 f234 234 f235 235 f236 236 f237 237 f238 238 f239 239
    f240 240 f241 241 f242 242 f243 243 f244 244 f245 245 f246 246 f247 247 f248 248 f249 249
    f250 250 f251 251 f252 252 f253 253 f254 254 f255 255 f256 256 f257 257 f258 258 f259 259
    f260 260 f261 261 f262 262 f263 263 f264 264 f265 265 f266 266 f267 267 f268 268 f269 269
    f270 270 f271 271 f272 272 f273 273 f274 274 f275 275 f276 276 f277 277 f278 278 f279 279
    f280 280 f281 281 f282 282 f283 283 f284 284 f285 285 f286 286 f287 287 f288 288 f289 289
    f290 290 f291 291 f292 292 f293 293 f294 294 f295 295 f296 296 f297 297 f298 298 f299 299
    f300 300 f301 301 f302 302 f303 303 f304 304 f305 305 f306 306 f307 307 f308 308 f309 309
    f310 310 f311 311 f312 312 f313 313 f314 314 f315 315 f316 316 f317 317 f318 318 f319 319
    f320 320 f321 321 f322 322 f323 323 f324 324 f325 325 f326 326 f327 327 f328 328 f329 329
    f330 330 f331 331 f332 332 f333 333 f334 334 f335 335 f336 336 f337 337 f338 338 f339 339
    f340 340 f341 341 f342 342 f343 343 f344 344 f345 345 f346 346 f347 347 f348 348 f349 349
    f350 350 f351 351 f352 352 f353 353 f354 354 f355 355 f356 356 f357 357 f358 358 f359 359
    f360 360 f361 361 f362 362 f363 363 f364 364 f365 365 f366 366 f367 367 f368 368 f369 369
    f370 370 f371 371 f372 372 f373 373 f374 374 f375 375 f376 376 f377 377 f378 378 f379 379
    f380 380 f381 381 f382 382 f383 383 f384 384 f385 385 f386 386 f387 387 f388 388 f389 389
    f390 390 f391 391 f392 392 f393 393 f394 394 f395 395 f396 396 f397 397 f398 398 f399 399
    f400 400 f401 401 f402 402 f403 403 f404 404 f405 405 f406 406 f407 407 f408 408 f409 409
    f410 410 f411 411 f412 412 f413 413 f414 414 f415 415 f416 416 f417 417 f418 418 f419 419
    f420 420 f421 421 f422 422 f423 423 f424 424 f425 425 f426 426 f427 427 f428 428 f429 429
    f430 430 f431 431 f432 432 f433 433 f434 434 f435 435 f436 436 f437 437 f438 438 f439 439
    f440 440 f441 441 f442 442 f443 443 f444 444 f445 445 f446 446 f447 447 f448 448 f449 449
    f450 450 f451 451 f452 452 f453 453 f454 454 f455 455 f456 456 f457 457 f458 458 f459 459
    f460 460 f461 461 f462 462 f463 463 f464 464 f465 465 f466 466 f467 467 f468 468 f469 469
    f470 470 f471 471 f472 472 f473 473 f474 474 f475 475 f476 476 f477 477 f478 478 f479 479
    f480 480 f481 481 f482 482 f483 483 f484 484 f485 485 f486 486 f487 487 f488 488 f489 489
    f490 490 f491 491 f492 492 f493 493 f494 494 f495 495 f496 496 f497 497 f498 498 f499 499
}
