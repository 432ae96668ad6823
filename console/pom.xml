<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tarn</groupId>
    <artifactId>tarn</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tarn-console</artifactId>
  <description>The web console's files, with those of Lit and uPlot, as resources under console/.</description>

  <!-- Provided, so that the gateway gets the files below and not the jars. -->
  <dependencies>
    <dependency>
      <groupId>org.mvnpm</groupId>
      <artifactId>lit</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.mvnpm</groupId>
      <artifactId>lit-html</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.mvnpm</groupId>
      <artifactId>lit-element</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.mvnpm.at.lit</groupId>
      <artifactId>reactive-element</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.webjars.npm</groupId>
      <artifactId>uplot</artifactId>
      <version>1.6.30</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src</directory>
        <targetPath>console</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>generate-resources</phase>
            <goals>
              <goal>unpack-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>provided</includeScope>
              <includes>META-INF/resources/**/*.js,META-INF/resources/**/LICENSE,**/uPlot.min.css</includes>
              <excludes>**/development/**,**/node/**,**/decorators/**,**/uPlot.cjs.js,**/uPlot.iife*</excludes>
              <outputDirectory>${project.build.outputDirectory}/console/vendor</outputDirectory>
              <fileMappers>
                <!-- META-INF/resources/_static/lit/3.3.2/index.js becomes lit/index.js. -->
                <org.codehaus.plexus.components.io.filemappers.RegExpFileMapper>
                  <pattern>^.*/([a-z-]+)/[0-9]+\.[0-9.]+/</pattern>
                  <replacement>$1/</replacement>
                </org.codehaus.plexus.components.io.filemappers.RegExpFileMapper>
              </fileMappers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
